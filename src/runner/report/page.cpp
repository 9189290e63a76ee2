#include "runner/report/page.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

Row heading(std::initializer_list<const char*> titles) {
  Row row;
  for (const auto* title : titles) row.push_back({title, Ink::bold});
  return row;
}

void Page::table(const std::vector<Row>& rows) {
  if (!text_.empty()) text_ += '\n';
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t n = 0; n + 1 < row.size(); ++n) {
      widths[n] = std::max(widths[n], width_of(row[n].text));
    }
  }
  for (const auto& row : rows) {
    for (std::size_t n = 0; n < row.size(); ++n) {
      const Cell& cell = row[n];
      text_ += colour_ && cell.ink != Ink::plain
                   ? formatted("\033[{}m{}\033[0m", static_cast<int>(cell.ink), cell.text)
                   : cell.text;
      if (n + 1 < row.size()) text_.append(widths[n] - width_of(cell.text) + 2, ' ');
    }
    text_ += '\n';
  }
}

}  // namespace cukiln::runner
