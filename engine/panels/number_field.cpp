#include "panels/number_field.hpp"

#include "panels/widgets.hpp"

#include <array>
#include <utility>

namespace substep::panels {
namespace {

// How long the reason for a refusal stays up after its field has closed: time to read a sentence.
constexpr double refusal_seconds = 5.0;
constexpr int most_frames_to_focus = 4;  // ImGui takes one or two.

struct Field {
  ImGuiID id = 0;
  bool open = false;
  int last_frame = 0;  ///< The last frame in which the field was drawn. Its control may have gone since.
  std::string first_text;
  std::array<char, 48> text{};
  int frames_unfocused = 0;
  bool focused = false;
  bool typed_ahead = false;  ///< The text was begun before ImGui gave it the focus, so it must not be selected.
  std::string refusal;
  double refused_at = 0.0;
};

Field& the_field() {
  static Field field;
  return field;
}

void set_field_text(Field& field, const std::string& text) {
  field.text = {};
  text.copy(field.text.data(), field.text.size() - 1);
}

void take_typing_ahead(Field& field) {
  ImVector<ImWchar>& queue = ImGui::GetIO().InputQueueCharacters;
  for (const ImWchar letter : queue) {
    if (letter < ' ' || letter > '~') continue;
    const std::string before = std::exchange(field.typed_ahead, true) ? field.text.data() : "";
    set_field_text(field, before + static_cast<char>(letter));
  }
  queue.resize(0);
}

int place_caret(ImGuiInputTextCallbackData* data) {
  // ImGui selects only as a field gains the focus, and a very early Enter never took that away.
  const bool just_refused = !the_field().focused && !the_field().refusal.empty();
  if (std::exchange(the_field().typed_ahead, false)) {
    data->SelectionStart = data->SelectionEnd = data->CursorPos = data->BufTextLen;
  } else if (just_refused || ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    data->SelectAll();  // ImGui's own double click would stop at the decimal point.
  }
  return 0;
}

// Under the last item and over everything else, so that no row moves to make room.
void show_refusal(const std::string& refusal) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float left = ImGui::GetWindowPos().x + ImGui::GetStyle().WindowPadding.x;
  const float width = std::max(ImGui::GetWindowWidth() - 2 * ImGui::GetStyle().WindowPadding.x, em(8));
  const float wrap = width - 2 * padding.x;
  const ImVec2 box{width, ImGui::CalcTextSize(refusal.c_str(), nullptr, false, wrap).y + 2 * padding.y};
  const float below = ImGui::GetItemRectMax().y + em(0.2F);
  const ImVec2 start{
      left, below + box.y < ImGui::GetIO().DisplaySize.y ? below : ImGui::GetItemRectMin().y - em(0.2F) - box.y};
  const ImVec2 end{start.x + box.x, start.y + box.y};
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(start, end, palette::with_alpha(palette::panel, 255), ImGui::GetStyle().FrameRounding);
  list.AddRect(start, end, palette::bad, ImGui::GetStyle().FrameRounding);
  list.AddText(ImGui::GetFont(), ImGui::GetFontSize(), {start.x + padding.x, start.y + padding.y}, palette::bad,
               refusal.c_str(), nullptr, wrap);
}

// Enter leaves a refused entry open, to be corrected.
std::optional<double> end_edit(Field& field, const Accepted& accepted, bool entered) {
  const bool edited = field.text.data() != field.first_text;
  const TypedNumber typed = edited ? read_typed(field.text.data(), accepted) : TypedNumber{};
  field.refusal = typed.refusal;
  field.refused_at = ImGui::GetTime();
  field.open = entered && !typed.refusal.empty();
  field.focused = field.typed_ahead = false;
  field.frames_unfocused = 0;
  return typed.value;
}

}  // namespace

void offer_field(ImGuiID id, bool clicked, const std::string& text) {
  Field& field = the_field();
  const ImVector<ImWchar>& queue = ImGui::GetIO().InputQueueCharacters;
  const bool digit = ImGui::IsItemHovered() && !ImGui::IsAnyItemActive() && !field_is_open(field.id) &&
                     !queue.empty() && queue[0] >= '0' && queue[0] <= '9';
  if (clicked || digit) {
    field = {.id = id, .open = true, .last_frame = ImGui::GetFrameCount(), .first_text = text};
    set_field_text(field, text);
    take_typing_ahead(field);
    hold_keyboard();
  } else if (field.id == id && !field.refusal.empty() && ImGui::GetTime() - field.refused_at < refusal_seconds) {
    show_refusal(field.refusal);
  }
}

bool field_is_open(ImGuiID id) {
  const Field& field = the_field();
  const int frames_since = ImGui::GetFrameCount() - field.last_frame;
  return field.open && field.id == id && (frames_since == 0 || frames_since == 1);
}

std::optional<double> number_field(const Accepted& accepted, float width) {
  Field& field = the_field();
  field.last_frame = ImGui::GetFrameCount();
  hold_keyboard();
  const bool was_focused = field.focused;
  if (!was_focused) take_typing_ahead(field);
  if (!was_focused && field.frames_unfocused++ == 0) ImGui::SetKeyboardFocusHere();

  ImGui::SetNextItemWidth(width);
  ImGui::PushID(static_cast<int>(field.id));
  const bool entered = ImGui::InputText("##typed", field.text.data(), field.text.size(),
                                        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll |
                                            ImGuiInputTextFlags_CallbackAlways,
                                        place_caret) ||
                       (!was_focused && key_pressed(ImGuiKey_Enter));
  ImGui::PopID();
  field.focused = ImGui::IsItemActive();
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      field.refusal.empty() ? palette::accent : palette::bad,
                                      ImGui::GetStyle().FrameRounding);
  if (!field.refusal.empty()) show_refusal(field.refusal);

  if (key_pressed(ImGuiKey_Escape)) {
    field = {};
    return std::nullopt;
  }
  const bool left = !field.focused && (was_focused || field.frames_unfocused > most_frames_to_focus);
  return entered || left ? end_edit(field, accepted, entered) : std::nullopt;
}

}  // namespace substep::panels
