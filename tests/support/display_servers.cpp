#include "support/display_servers.hpp"

#include "window/glfw.hpp"

#include <gmock/gmock.h>

namespace substep::test {
namespace {

constexpr const char* second_process_variable = "SUBSTEP_TEST_SECOND_PROCESS";

Environment wayland_environment(const Folder& folder, const XServer* host) {
  Environment environment{{"XDG_RUNTIME_DIR", folder.path()},
                          {"XDG_CONFIG_HOME", folder.path()},
                          {"XDG_SESSION_TYPE", "wayland"},
                          {"WAYLAND_DISPLAY", "weston"},
                          {"DISPLAY", host != nullptr ? host->environment().at("DISPLAY") : ""}};
  if (std::string_view(glfwGetVersionString()).find("Wayland") == std::string_view::npos) {
    const std::string unpacked = SUBSTEP_SOURCE_DIR "/build/glfw-wayland";
    if (!std::filesystem::exists(unpacked + "/libglfw.so.3"))
      throw std::runtime_error("this GLFW is for X11 alone; `scripts/setup test` unpacks one for Wayland");
    environment["LD_LIBRARY_PATH"] = unpacked;
  }
  return environment;
}

// No lock screen, on-screen keyboard or fading, which would each hold up a test.
constexpr const char* usual_weston_settings =
    "[input-method]\npath=\n[shell]\nlocking=false\nstartup-animation=none\npanel-position=none\n";

}  // namespace

XServer::XServer()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"}) {
  if (!eventually([&] { return server_.out().ends_with('\n'); }))
    throw std::runtime_error("Xvfb did not start: " + server_.err());
  environment_ = {{"DISPLAY", std::string(":").append(std::to_string(std::stoi(server_.out())))},
                  {"WAYLAND_DISPLAY", ""},
                  {"XDG_SESSION_TYPE", "x11"}};
}

Weston::Weston(const Words& options, const std::string& settings, const XServer* host)
    : environment_(wayland_environment(folder_, host)),
      compositor_(Words{"weston", host != nullptr ? "--backend=x11-backend.so" : "--backend=headless-backend.so",
                        "--use-pixman", "--socket=weston",
                        "--config=" + folder_.write("weston.ini", usual_weston_settings + settings)} +
                      options,
                  environment_) {
  const auto listening = [&] { return std::filesystem::exists(folder_ / "weston"); };
  if (!eventually([&] { return listening() || !compositor_.running(); }) || !listening())
    throw std::runtime_error("weston did not start: " + compositor_.err());
}

void run_tool(const Words& command, const Environment& environment) {
  const Result result = Process(command, environment).wait();
  EXPECT_EQ(result.status, 0) << command[0] << ": " << result.err;
}

bool in_second_process() {
  return std::getenv(second_process_variable) != nullptr;
}

void run_again_in_second_process(Environment environment) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  environment[second_process_variable] = "1";
  const std::string filter = std::string("--gtest_filter=") + test.test_suite_name() + "." + test.name();
  const Result result = Process({std::filesystem::read_symlink("/proc/self/exe"), filter}, environment).wait();
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, testing::HasSubstr("[  PASSED  ] 1 test"));
}

}  // namespace substep::test
