#include "postprocess/account_json.hpp"

#include <utility>

#include <fmt/format.h>

#include "mesh/index.hpp"

namespace wetout {

void to_json(Json& json, const Spending& spent) {
  json = Json::object();
  for (std::size_t k = 0; k < spent.items.size(); ++k)
    json["seconds"][activity_names[k]] = spent.items[k].seconds;
  for (const Activity activity :
       {Activity::kernels, Activity::copies, Activity::halo, Activity::reductions, Activity::io})
    json["bytes"][activity_names[std::to_underlying(activity)]] = std::round(spent[activity].bytes);
  for (const Activity activity : {Activity::copies, Activity::halo, Activity::reductions})
    json["calls"][activity_names[std::to_underlying(activity)]] = spent[activity].calls;
  json["calls"]["syncs"] = spent.syncs;
  const auto rate = [&](Activity activity, double seconds) {
    return seconds > 0 ? Json(std::round(spent[activity].bytes / seconds)) : Json();
  };
  json["bandwidth"]["kernels"] = rate(Activity::kernels, spent.solver_seconds);
  for (const Activity activity : {Activity::copies, Activity::halo, Activity::io})
    json["bandwidth"][activity_names[std::to_underlying(activity)]] = rate(activity, spent[activity].seconds);
  json["solver"] = {{"seconds", spent.solver_seconds},
                    {"bytes", std::round(spent[Activity::kernels].bytes)},
                    {"flops", std::round(spent.solver_flops)}};
}

double imbalance_of(const std::vector<Spending>& ranks) {
  double longest = 0;
  double sum = 0;
  for (const Spending& spent : ranks) {
    longest = std::max(longest, spent[Activity::kernels].seconds);
    sum += spent[Activity::kernels].seconds;
  }
  return sum > 0 ? longest * count(ranks) / sum - 1 : 0;
}

std::string trace_json(const Communicator& comm) {
  comm.settle_account();
  std::vector<Account::Event> own = comm.account().events();
  const std::vector<Index> sizes = comm.gather(count(own));
  const std::vector<Account::Event> events = comm.collect(std::move(own));
  if (!comm.is_root()) return "";
  double start = Account::now();
  for (const Account::Event& event : events) start = std::min(start, event.begin);
  const auto nanoseconds = [&](double time) {
    return std::round(1e9 * (time - start));
  };  // so that ends meet exactly

  std::string text = R"({"otherData":{"origin":"made by wetout"},"displayTimeUnit":"ms","traceEvents":[)";
  auto event = events.begin();
  for (int rank = 0; rank < comm.size(); ++rank) {
    text += fmt::format(R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":"rank {}{}"}}}})",
                        rank == 0 ? "\n" : ",\n", rank + 1, rank,
                        sizes[rank] == Account::most_events ? ", cut short" : "");
    for (const auto end = event + sizes[rank]; event != end; ++event) {
      fmt::format_to(std::back_inserter(text),
                     ",\n"
                     R"({{"ph":"X","name":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})",
                     event->name.data(), rank + 1, rank + 1, nanoseconds(event->begin) / 1e3,
                     (nanoseconds(event->end) - nanoseconds(event->begin)) / 1e3);
    }
  }
  return text + "\n]}\n";
}

}  // namespace wetout
