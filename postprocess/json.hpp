#pragma once
#include <nlohmann/json.hpp>
#include <optional>

#include "mesh/vec3.hpp"

namespace wetout {

using Json = nlohmann::ordered_json;

inline void to_json(Json& json, Vec3 point) { json = {point.x, point.y, point.z}; }
inline void from_json(const Json& json, Vec3& point) { point = {json.at(0), json.at(1), json.at(2)}; }

/// With its line end. Names from users' files may hold bytes that are not UTF-8, which come out as U+FFFD.
/// @param indent  -1 for one line
inline std::string json_text(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace wetout
