// What xdotool cannot do: the dragging side of the XDND protocol, and reading a window's pixels.

#include "support/desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace substep::test {

render::Image Desktop::picture() const {
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(environment_.at("DISPLAY").c_str()),
                                                            XCloseDisplay);
  if (!display) throw std::runtime_error("cannot open the display");
  XWindowAttributes window{};
  XGetWindowAttributes(display.get(), std::stoul(window_), &window);
  XImage* image = XGetImage(display.get(), std::stoul(window_), 0, 0, static_cast<unsigned>(window.width),
                            static_cast<unsigned>(window.height), ~0UL, ZPixmap);
  if (image == nullptr) throw std::runtime_error("cannot read the window");
  render::Image picture{.size = {window.width, window.height}};
  picture.rgb.resize(3 * picture.size.pixels());
  // The server's pixels are blue, green, red, spare.
  for (std::size_t index = 0; index < picture.rgb.size(); ++index) {
    picture.rgb[index] = static_cast<std::uint8_t>(image->data[index / 3 * 4 + 2 - index % 3]);
  }
  XDestroyImage(image);
  return picture;
}

void Desktop::drop(const std::string& path) const {
  const std::unique_ptr<Display, int (*)(Display*)> owner(XOpenDisplay(environment_.at("DISPLAY").c_str()),
                                                          XCloseDisplay);
  Display* display = owner.get();
  if (display == nullptr) throw std::runtime_error("cannot open the display");
  const auto atom = [&](const char* name) { return XInternAtom(display, name, 0); };
  const ::Window target = std::stoul(window_);
  const ::Window source = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);

  const auto send = [&](const char* type, long second, long third) {
    XEvent event{.xclient = {.type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    event.xclient.data.l[1] = second;
    event.xclient.data.l[2] = third;
    XSendEvent(display, target, 0, NoEventMask, &event);
  };
  send("XdndEnter", 5L << 24, static_cast<long>(atom("text/uri-list")));
  send("XdndDrop", 0, CurrentTime);

  XEvent asked{};
  if (!eventually([&] { return XCheckTypedEvent(display, SelectionRequest, &asked) != 0; })) {
    throw std::runtime_error("the window did not ask for the dropped file");
  }
  const XSelectionRequestEvent& request = asked.xselectionrequest;
  const std::string uri = "file://" + path + "\r\n";
  XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  XEvent answer{.xselection = {.type = SelectionNotify,
                               .requestor = request.requestor,
                               .selection = request.selection,
                               .target = request.target,
                               .property = request.property}};
  XSendEvent(display, request.requestor, 0, NoEventMask, &answer);
  if (!eventually([&] {
        return XCheckTypedEvent(display, ClientMessage, &asked) != 0 &&
               asked.xclient.message_type == atom("XdndFinished");
      })) {
    throw std::runtime_error("the window did not finish the drop");
  }
}

}  // namespace substep::test
