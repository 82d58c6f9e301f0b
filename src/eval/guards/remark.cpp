#include "eval/guards/remark.h"

namespace cairn::eval::guards {

Json to_json(const std::vector<Remark>& remarks) {
  Json list = Json::array();
  for (const Remark& remark : remarks) {
    list.push_back({{"guard", remark.row}, {"refused", remark.is_refusal}, {"evidence", remark.text}});
  }
  return list;
}

std::vector<Remark> remarks_from_json(const Json& list) {
  std::vector<Remark> remarks;
  for (const Json& remark : list) remarks.push_back({remark.at("guard"), remark.at("refused"), remark.at("evidence")});
  return remarks;
}

}  // namespace cairn::eval::guards
