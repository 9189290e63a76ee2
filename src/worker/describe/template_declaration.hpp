#pragma once

#include <string>
#include <vector>

#include "request/kernel_template.hpp"
#include "source/read/outline.hpp"

namespace cukiln::compile {

/// One declaration of a kernel template.
struct TemplateDeclaration {
  /// It has no `names` yet.
  KernelTemplate info;
  /// Two declarations of one overload have the same, if they spell its types alike.
  std::string signature;
  /// The signature without what a typedef could spell in another way.
  std::string shape;
};

/// `d` is a function template. In default arguments, its template parameters go by `renamed`, where
/// that has a name at their position.
TemplateDeclaration read_template(const source::Outline& outline, const source::Declaration& d,
                                  const std::vector<KernelTemplate::TemplateParam>& renamed = {});

}  // namespace cukiln::compile
