// OpenMP's most used functions, so that host code that calls them parses. clang's own header is optional,
// and does not parse as device code.
#pragma once

#if !defined(__CUDA_ARCH__) && __has_include_next(<omp.h>)
#include_next <omp.h>
#else
typedef struct {
  void* state;
} omp_lock_t;

typedef struct {
  void* state[2];
} omp_nest_lock_t;

typedef enum { omp_sched_static = 1, omp_sched_dynamic, omp_sched_guided, omp_sched_auto } omp_sched_t;

#ifdef __cplusplus
extern "C" {
#endif
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_thread_limit(void);
int omp_get_num_procs(void);
int omp_get_level(void);
int omp_in_parallel(void);
void omp_set_num_threads(int count);
int omp_get_dynamic(void);
void omp_set_dynamic(int isOn);
int omp_get_nested(void);
void omp_set_nested(int isOn);
int omp_get_max_active_levels(void);
void omp_set_max_active_levels(int levels);
void omp_get_schedule(omp_sched_t* kind, int* chunk);
void omp_set_schedule(omp_sched_t kind, int chunk);
double omp_get_wtime(void);
double omp_get_wtick(void);

void omp_init_lock(omp_lock_t* lock);
void omp_destroy_lock(omp_lock_t* lock);
void omp_set_lock(omp_lock_t* lock);
void omp_unset_lock(omp_lock_t* lock);
int omp_test_lock(omp_lock_t* lock);
void omp_init_nest_lock(omp_nest_lock_t* lock);
void omp_destroy_nest_lock(omp_nest_lock_t* lock);
void omp_set_nest_lock(omp_nest_lock_t* lock);
void omp_unset_nest_lock(omp_nest_lock_t* lock);
int omp_test_nest_lock(omp_nest_lock_t* lock);
#ifdef __cplusplus
}
#endif
#endif
