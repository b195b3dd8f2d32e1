#include "support/browser.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace substep::test {
namespace {

// Opened for both directions, a named pipe does not wait for its other end.
std::FILE* named_pipe(const std::string& path) {
  std::FILE* pipe = mkfifo(path.c_str(), 0600) == 0 ? std::fopen(path.c_str(), "r+e") : nullptr;
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), path);
  std::setvbuf(pipe, nullptr, _IONBF, 0);
  return pipe;
}

// Chromium reads commands from descriptor 3, and answers on 4.
Words chromium_in(const Folder& folder) {
  Words command{"sh",
                "-c",
                R"(exec "$@" 3<"$0/commands" 4>"$0/answers")",
                folder.path(),
                "chromium",
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=profile",
                "--window-size=1200,2400",
                "--remote-debugging-pipe"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // Chromium does not start as root otherwise.
  return command;
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-unix.Stream): the analyser does not follow a stream into its unique_ptr.
Browser::Browser()
    : commands_(named_pipe(folder_ / "commands"), std::fclose),
      answers_(named_pipe(folder_ / "answers"), std::fclose),
      process_(chromium_in(folder_)) {
  const nlohmann::json tab = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}}).at("sessionId");
  for (const std::string domain : {"Page", "Runtime", "Log", "Network"})
    call(domain + ".enable", nlohmann::json::object());
}
// NOLINTEND(clang-analyzer-unix.Stream)

// Chromium quits when its commands end, and has then stopped writing to its profile.
Browser::~Browser() {
  commands_.reset();
  static_cast<void>(eventually([this] { return !process_.running(); }));
}

nlohmann::json Browser::receive() {
  constexpr int patience_ms = 60'000;
  std::string text;
  for (pollfd answers{.fd = fileno(answers_.get()), .events = POLLIN, .revents = 0};;) {
    if (poll(&answers, 1, patience_ms) != 1) throw std::runtime_error("Chromium does not answer: " + process_.err());
    const int byte = std::fgetc(answers_.get());
    if (byte <= 0) break;
    text += static_cast<char>(byte);
  }
  nlohmann::json message = nlohmann::json::parse(text);
  const std::string event = message.value("method", "");
  loaded_ = loaded_ || event == "Page.loadEventFired";
  const bool fetches = event == "Network.requestWillBeSent" && message["params"]["type"] != "Document";
  if (fetches || event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" || event == "Log.entryAdded")
    complaints_.push_back(text);
  return message;
}

nlohmann::json Browser::call(const std::string& method, const nlohmann::json& parameters) {
  nlohmann::json command{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string text = command.dump();
  std::fwrite(text.c_str(), 1, text.size() + 1, commands_.get());
  for (;;) {
    const nlohmann::json message = receive();
    if (message.value("id", 0) != last_id_) continue;
    if (!message.contains("result")) throw std::runtime_error(method + ": " + message.dump());
    return message["result"];
  }
}

void Browser::open(const std::string& path) {
  loaded_ = false;
  call("Page.navigate", {{"url", "file://" + path}});
  while (!loaded_ || evaluate("location.protocol + document.readyState") != "file:complete") {
    if (!loaded_) receive();
  }
}

nlohmann::json Browser::evaluate(const std::string& expression) {
  const nlohmann::json answer = call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}});
  if (answer.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + answer.dump());
  return answer.at("result").value("value", nlohmann::json());
}

void Browser::mouse(const std::string& type, Place at, nlohmann::json parameters) {
  parameters["type"] = type;
  parameters["x"] = at.x;
  parameters["y"] = at.y;
  call("Input.dispatchMouseEvent", parameters);
}

void Browser::drag(Place from, Place to, bool with_shift) {
  constexpr int shift = 8;
  const nlohmann::json held{
      {"button", "left"}, {"buttons", 1}, {"clickCount", 1}, {"modifiers", with_shift ? shift : 0}};
  move(from);
  mouse("mousePressed", from, held);
  mouse("mouseMoved", {(from.x + to.x) / 2, to.y}, held);
  mouse("mouseMoved", to, held);
  mouse("mouseReleased", to, {{"button", "left"}, {"clickCount", 1}});
}

void Browser::scroll_with_ctrl(Place at, double pixels) {
  constexpr int ctrl = 2;
  mouse("mouseWheel", at, {{"deltaX", 0}, {"deltaY", pixels}, {"modifiers", ctrl}});
}

void Browser::double_click(Place at) {
  for (const int count : {1, 2}) {
    for (const char* type : {"mousePressed", "mouseReleased"})
      mouse(type, at, {{"button", "left"}, {"clickCount", count}});
  }
}

}  // namespace substep::test
