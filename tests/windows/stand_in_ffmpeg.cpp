// Takes ffmpeg's place under Wine. It copies its input to the file that its last argument names, or complains if that
// has "broken" in it.

#include <fcntl.h>
#include <io.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char** argv) try {
  const std::string path = std::string(argv[argc - 1]).substr(std::string_view("file:").size());
  if (path.find("broken") != std::string::npos) throw std::runtime_error("no such codec");
  _setmode(0, _O_BINARY);
  std::ios::sync_with_stdio(false);
  std::ofstream(std::filesystem::path(path), std::ios::binary) << std::cin.rdbuf();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
