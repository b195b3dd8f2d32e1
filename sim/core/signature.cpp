#include "core/signature.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace substep::sim {
namespace {

nlohmann::json describe_argument(const cl::Kernel& kernel, cl_uint index) {
  using Kind = Signature::Argument::Kind;
  std::string name = kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index);
  if (name.starts_with("_cl_")) name.erase(0, 4);  // PoCL renames built-in functions, such as step, by macros.
  std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
  Kind kind = type.ends_with('*') ? Kind::array : Kind::value;
  if (kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index) == CL_KERNEL_ARG_ADDRESS_LOCAL)
    kind = Kind::local_array;
  type.erase(type.find_last_not_of("* ") + 1);
  const bool writable = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index) == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
                        (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) == 0;
  return {name, type, kind, writable};
}

}  // namespace

std::string describe_kernels(const cl::Program& program) {
  std::vector<cl::Kernel> kernels;
  if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0) cl::Program(program).createKernels(&kernels);
  const cl::Device device = program.getInfo<CL_PROGRAM_DEVICES>().front();
  nlohmann::json all = nlohmann::json::object();
  for (const cl::Kernel& kernel : kernels) {
    nlohmann::json arguments = nlohmann::json::array();
    for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
      arguments.push_back(describe_argument(kernel, index));
    }
    const auto group = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
    all[kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()] = {{"arguments", arguments}, {"group", group}};
  }
  return all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::map<std::string, Signature> parse_signatures(const std::string& description) {
  std::map<std::string, Signature> signatures;
  const nlohmann::json all = nlohmann::json::parse(description);
  for (const auto& kernel : all.items()) {
    Signature& signature = signatures[kernel.key()];
    kernel.value().at("group").get_to(signature.group);
    for (const nlohmann::json& argument : kernel.value().at("arguments")) {
      signature.arguments.push_back({argument.at(0), argument.at(1), argument.at(2), argument.at(3)});
    }
  }
  return signatures;
}

}  // namespace substep::sim
