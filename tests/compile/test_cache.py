"""The cache on disk."""

import os
import signal
import stat
import time
from pathlib import Path

import pka
from compile_case import PRINT_ONE, CompileCase, storing, wait_until

HIT, MISS = False, True
COUNTING = 'echo >> runs; exec "$real" "$@"'


class Key(CompileCase):
    def test_source_options_and_names(self):
        source = "template <int A> __global__ void k(int* out) { *out = A + B; }"
        cases = [(source, 1, 10, 11), (source, 2, 10, 12), (source, 1, 20, 21), (source.replace("+", "*"), 1, 10, 10)]
        for outcome in (MISS, HIT):
            for text, a, b, value in cases:
                self.assertEqual(self.compiles(text, names=[f"k<{a}>"], options=[f"-DB={b}"]), (value, outcome))

    def test_a_nested_header_that_keeps_its_size_and_time(self):
        self.write("outer.h", '#include "inner.h"')
        inner = self.write("inner.h", "#define N 1")
        source = storing("N", '#include "outer.h"')
        before = inner.stat()
        time.sleep(3)  # until the cache trusts the file's times
        self.assertEqual(self.compiles(source), (1, MISS))
        inner.touch()
        self.assertEqual(self.compiles(source), (1, HIT))
        inner.write_text("#define N 2")
        os.utime(inner, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.compiles(source), (2, MISS))
        inner.unlink()
        self.assertRaisesRegex(pka.CompileError, "'inner.h' file not found", pka.compile, source)

    def test_a_header_that_comes_to_hide_another(self):
        source = storing("N", '#include "sub/n.h"')
        for value, folder in enumerate(["third", "second", "first", "."]):
            self.write(f"{folder}/sub/n.h", f"#define N {value}")
            for outcome in (MISS, HIT):
                self.assertEqual(self.compiles(source, options=["-Ifirst", "-Isecond", "-Ithird"]), (value, outcome))

    def test_a_header_that_comes_to_hide_a_standard_one(self):
        source = storing("N", "#ifndef N\n#define N 1\n#endif")
        (self.folder / "mine").mkdir()
        self.assertEqual(self.compiles(source, options=["-Imine"]), (1, MISS))
        self.write("mine/ctype.h", "#include_next <ctype.h>\n#define N 2")
        self.assertEqual(self.compiles(source, options=["-Imine"]), (2, MISS))

    def test_a_header_that_is_only_asked_about(self):
        source = storing("N", '#if __has_include("flag.h")\n#define N 2\n#else\n#define N 1\n#endif')
        self.assertEqual(self.value(source), 1)
        flag = self.write("flag.h", "")
        self.assertEqual(self.value(source), 2)
        flag.unlink()
        self.assertEqual(self.value(source), 1)

    def test_the_working_folder_and_the_search_path(self):
        for value in (1, 2):
            os.chdir(self.write(f"{value}/n.h", f"#define N {value}").parent)
            self.assertEqual(self.value(storing("N", '#include "n.h"')), value)
        for value in (1, 2):
            self.set(CPATH=self.folder / str(value))
            self.assertEqual(self.value(storing("N", "#include <n.h>")), value)

    def test_a_header_that_changes_while_it_is_compiled(self):
        self.write("n.h", "#define N 1")
        self.stand_in_for_compiler('"$real" "$@"; echo "#define N 2" > n.h')
        program = "for _ in 1, 2: print(result_of(pka.compile(storing('N', '#include \"n.h\"'))['k']))"
        self.assertEqual(self.output_of(self.start(program)), "1\n2")

    def test_the_compiler(self):
        compiler = self.stand_in_for_compiler(COUNTING)
        for runs, seconds in [(1, 1000), (1, 1000), (2, 2000)]:
            os.utime(compiler, (seconds, seconds))
            self.assertEqual(self.output_of(self.start(PRINT_ONE)), "1")
            self.assertEqual(len(Path("runs").read_text()), runs)

    def test_an_entry_lists_the_tools(self):
        self.value(storing(1))
        for tool in (b"/host.bc", b"/ld.lld", b"/libLLVM", b"/libclang-cpp"):
            self.assertIn(tool, self.entries()[0].read_bytes())


class Entries(CompileCase):
    def test_damage(self):
        self.value(storing(2))
        [other] = self.entries()
        self.value(storing(1))
        [entry] = set(self.entries()) - {other}
        whole = entry.read_bytes()
        flipped = whole[:-100] + bytes([whole[-100] ^ 1]) + whole[-99:]
        for content in (b"", whole[: len(whole) // 2], flipped, bytes(len(whole)), other.read_bytes()):
            entry.write_bytes(content)
            self.assertEqual(self.compiles(storing(1)), (1, MISS))
        entry.unlink()
        os.mkfifo(entry)
        self.assertEqual([self.compiles(storing(1)) for _ in range(2)], [(1, MISS), (1, HIT)])

    def test_the_least_recently_used_go_first(self):
        self.set(PKA_COMPILE_CACHE_LIMIT=1)
        sources = [storing(i, "//" + "x" * 200_000) for i in range(7)]
        for source in sources:
            self.value(source)
            self.value(sources[0])
            self.assertLessEqual(sum(path.stat().st_size for path in self.cache.iterdir()), 2**20)
        self.assertEqual([self.compiles(sources[i]) for i in (0, 6, 1)], [(0, HIT), (6, HIT), (1, MISS)])
        too_large = storing(9, "//" + "x" * 2**20)
        self.assertEqual([self.compiles(source) for source in (too_large, sources[0])], [(9, MISS), (0, HIT)])

    def test_it_can_be_turned_off(self):
        self.assertEqual(self.value(storing(1), options=["--no-cache"]), 1)
        self.set(PKA_COMPILE_CACHE_LIMIT=0)
        self.assertEqual(self.value(storing(1)), 1)
        self.assertFalse(self.cache.parent.exists())
        self.set(PKA_COMPILE_CACHE_LIMIT="1G")
        self.assertRaisesRegex(pka.InvalidValueError, 'PKA_COMPILE_CACHE_LIMIT is "1G"', pka.compile, storing(1))


class Folder(CompileCase):
    def test_it_is_private(self):
        self.addCleanup(os.umask, os.umask(0))
        for _ in range(2):
            self.value(storing(1))
            modes = {stat.S_IMODE(path.stat().st_mode) for path in [self.cache, *self.cache.iterdir()]}
            self.assertEqual(modes, {0o700, 0o600})
            self.cache.chmod(0o777)

    def test_a_link_is_not_followed(self):
        self.cache.parent.mkdir()
        self.cache.symlink_to(self.write("elsewhere/mine", "").parent)
        self.assertEqual([self.compiles(storing(1)) for _ in range(2)], [(1, MISS), (1, HIT)])
        self.assertEqual(os.listdir("elsewhere"), ["mine"])

    def test_the_default_places(self):
        self.set(PKA_COMPILE_CACHE="", XDG_CACHE_HOME="", HOME=self.folder)
        self.value(storing(1))
        self.set(XDG_CACHE_HOME=self.folder / "xdg")
        self.value(storing(1))
        self.assertEqual([len(os.listdir(f"{base}/pka/compiled")) for base in (".cache", "xdg")], [2, 2])

    def test_a_home_that_cannot_be_written(self):
        self.write("blocked/.cache", "")
        for value, home in enumerate(["", self.folder / "absent", self.folder / "blocked"]):
            self.set(PKA_COMPILE_CACHE="", XDG_CACHE_HOME="", HOME=home)
            self.assertEqual([self.compiles(storing(value)) for _ in range(2)], [(value, MISS), (value, HIT)])
        self.assertFalse(Path("absent").exists())

    def test_it_may_be_deleted_at_any_time(self):
        self.stand_in_for_compiler('rm -r cache; exec "$real" "$@"')
        self.assertEqual(self.output_of(self.start(PRINT_ONE)), "1")


class ManyProcesses(CompileCase):
    # The ranks are forked before pka is used, which is quicker than starting Python 64 times.
    RANKS = """
for _ in range(64):
    if os.fork() == 0:
        Path(f"rank.{os.getpid()}").touch()
        try:
            os._exit(int(result_of(pka.compile(storing(sys.argv[1]))["k"])))
        except pka.CompileError:
            os._exit(9)
print({os.waitstatus_to_exitcode(os.wait()[1]) for _ in range(64)})
"""
    WAIT_FOR_RANKS = "until [ $(ls rank.* | wc -l) = 64 ]; do sleep 0.1; done\n"

    def test_64_ranks_compile_once(self):
        self.stand_in_for_compiler(self.WAIT_FOR_RANKS + COUNTING)
        self.assertEqual(self.output_of(self.start(self.RANKS, "5")), "{5}")
        self.assertEqual(Path("runs").read_text(), "\n")
        self.assertEqual((len(os.listdir(self.cache)), os.listdir(self.scratch)), (2, []))

    def test_64_ranks_all_get_the_error(self):
        self.stand_in_for_compiler(self.WAIT_FOR_RANKS + "echo error; exit 1")
        self.assertEqual(self.output_of(self.start(self.RANKS, "wrong")), "{9}")

    def start_holder(self):
        """Returns a process that holds the entry's lock, and whose compiler lasts as long as it does."""
        self.stand_in_for_compiler('mkdir first 2>&- || exec "$real" "$@"; while kill -0 $PPID; do sleep 0.1; done')
        holder = self.start(PRINT_ONE)
        wait_until(Path("first").exists)
        return holder

    def test_a_holder_that_is_killed(self):
        holder = self.start_holder()
        waiter = self.start(PRINT_ONE)
        holder.kill()
        self.assertEqual(self.output_of(waiter), "1")
        self.assertEqual(len(os.listdir(self.cache)), 2)

    def test_a_holder_that_is_stopped(self):
        holder = self.start_holder()
        [lock] = self.cache.glob("*.lock")
        created = lock.stat().st_mtime_ns
        wait_until(lambda: lock.stat().st_mtime_ns != created)  # while it runs, it shows that it does
        holder.send_signal(signal.SIGSTOP)
        self.assertEqual(self.output_of(self.start(PRINT_ONE)), "1")
