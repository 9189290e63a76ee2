// Text for a terminal.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace cukiln::runner {

/// The codes of ECMA-48.
enum class Ink { plain = 0, bold = 1, red = 31, green = 32, yellow = 33 };

struct Cell {
  std::string text;
  Ink ink = Ink::plain;
};

using Row = std::vector<Cell>;

Row heading(std::initializer_list<const char*> titles);

class Page {
 public:
  explicit Page(bool colour) : colour_(colour) {}

  const std::string& text() const { return text_; }

  /// Aligned, and set apart from what is above it.
  void table(const std::vector<Row>& rows);
  void line(std::string text, Ink ink = Ink::plain) { table({Row{Cell{std::move(text), ink}}}); }

 private:
  bool colour_;
  std::string text_;
};

}  // namespace cukiln::runner
