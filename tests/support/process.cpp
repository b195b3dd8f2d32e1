#include "support/process.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <cstring>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

namespace substep::test {
namespace {

using namespace std::chrono_literals;

Words variables_with(Environment changes) {
  changes.emplace("OPENCL_LAYERS", "");
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    changes.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  Words variables;
  for (const auto& [name, value] : changes) {
    if (!value.empty()) variables.push_back(std::string(name).append("=").append(value));
  }
  return variables;
}

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

nlohmann::json Result::json() const {
  EXPECT_EQ(status, 0) << err;
  return nlohmann::json::parse(out);
}

Process::Process(const Words& command, const Environment& environment) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, ".out", O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ".err", O_WRONLY | O_CREAT, 0600);
  Words words = command;
  Words variables = variables_with(environment);
  const int error =
      posix_spawnp(&id_, words[0].c_str(), &actions, nullptr, pointers_to(words).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
}

Process::~Process() {
  if (!running()) return;
  signal(SIGCONT);
  signal(SIGTERM);
  if (!eventually([this] { return !running(); })) signal(SIGKILL);
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

bool Process::running() const {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

Result Process::wait() {
  EXPECT_TRUE(eventually([this] { return !running(); })) << "the program did not end:\n" << err();
  return {.status = status_.value_or(-1), .out = out(), .err = err()};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words substep_with(const Words& arguments) {
  return Words{substep_program()} + arguments;
}

Result run_substep(const Words& arguments, const Environment& environment) {
  return Process(substep_with(arguments), environment).wait();
}

bool eventually(const std::function<bool()>& condition) {
  const auto give_up = std::chrono::steady_clock::now() + 60s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

}  // namespace substep::test
