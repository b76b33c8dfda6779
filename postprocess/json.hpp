#pragma once
#include <nlohmann/json.hpp>
#include <optional>

#include "mesh/vec3.hpp"

namespace wetout {

using Json = nlohmann::ordered_json;

inline void to_json(Json& json, Vec3 point) { json = {point.x, point.y, point.z}; }
inline void from_json(const Json& json, Vec3& point) { point = {json.at(0), json.at(1), json.at(2)}; }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace wetout
