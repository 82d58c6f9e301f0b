// The host's statements for one path.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sketch/design/namer.h"
#include "sketch/design/shapes.h"

namespace cairn::sketch::designing {

/// Until `finish`, each shape and view has a variable of its own, so that no expression grows with the graph.
class HostBuilder {
 public:
  explicit HostBuilder(const Shapes& shapes) : shapes_(shapes) {}

  /// With each shape that it refers to written out.
  Expr resolve(Expr expr);
  Expr shape(ShapeId id);
  /// The result is a variable, and `result` is its shape.
  Expr view(const Expr& tensor, const View& view, ShapeId result, const std::string& hint = "");
  Expr allocate(ShapeId shape_id, const Expr& dtype, const std::string& hint);
  /// Equal calls of a routine are made once. `result` picks one of several.
  Expr call_routine(const Expr& routine, std::optional<std::int64_t> result, ShapeId shape_id, const std::string& hint);
  void require_equal(ShapeId found, ShapeId due);
  void add(HostStatement statement) { statements_.push_back(std::move(statement)); }

  /// A good name for a tensor or scalar that this class or the graph gave, or "".
  [[nodiscard]] std::string hint_for(const Expr& value) const;

  /// In place of `finish`, for a guard: an expression of the parameters, and of long shapes that it assigns in `lead`.
  [[nodiscard]] Expr written_out(Expr expr, Namer& namer, HostBlock& lead);

  /// Drops the variables that are unused, writes out those that are short or used once, and names the rest.
  [[nodiscard]] HostBlock finish(Namer namer);

 private:
  struct Variable {
    Expr value;
    std::string hint;
  };

  Expr bind(Expr value, const std::string& hint);
  Expr tensor_of_shape(ShapeId id);
  /// Its parts, with one tensor's shape for those that the tensor is the broadcast of.
  [[nodiscard]] std::vector<ShapeId> fewest_parts(const SymbolicShape& whole) const;

  const Shapes& shapes_;
  HostBlock statements_;
  std::map<std::string, Variable> variables_;
  std::map<ShapeId, Expr> witnesses_;  ///< A tensor that has the shape.
  std::map<ShapeId, Expr> spelt_;
  std::map<std::string, Expr> written_;
};

}  // namespace cairn::sketch::designing
