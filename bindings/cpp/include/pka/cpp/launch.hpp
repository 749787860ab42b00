// A prepared launch: its shape and arguments are checked once, and Queue::submit then runs it any number of times.
#pragma once

#include <pka/cpp/module.hpp>

namespace pka::inline v1 {

class Launch : public Handle<pkaLaunch_t, pkaLaunchDestroy> {
 public:
  using Handle::Handle;
  Launch(const Kernel& kernel, const LaunchConfig& config, ArgSpan args)
      : Handle(create(kernel, config, args), Ownership::Adopt) {}
  template <typename... Args>
    requires binding::SeparateArguments<Args...>
  Launch(const std::same_as<Kernel> auto& kernel, const LaunchConfig& config, const Args&... args)
      : Handle(create(kernel, config, std::array<pkaArg_t, sizeof...(Args)>{makeArg(args)...}), Ownership::Adopt) {}
  template <typename... Params>
  Launch(const TypedKernel<Params...>& kernel, const LaunchConfig& config,
         const typename binding::Parameter<Params>::type&... args)
      : Handle(create(kernel, config, std::array<pkaArg_t, sizeof...(Params)>{binding::declaredArg<Params>(args)...}),
               Ownership::Adopt) {}

  // These two affect only later submissions.
  void setArg(uint32_t index, const KernelArgument auto& value) const {
    const pkaArg_t arg = makeArg(value);
    check(pkaLaunchSetArg(handle(), index, &arg));
  }
  void setConfig(const LaunchConfig& config) const {
    const pkaLaunchConfig_t raw = config;
    check(pkaLaunchSetConfig(handle(), &raw));
  }

 private:
  static pkaLaunch_t create(const Kernel& kernel, const pkaLaunchConfig_t& config, ArgSpan args) {
    return binding::output(pkaLaunchCreate, kernel.handle(), &config, args.data(), binding::count(args));
  }
};

}  // namespace pka::inline v1
