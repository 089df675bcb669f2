#include "ulmus/cluster.hpp"

#include "cluster/cluster_model.hpp"
#include "model/model_data.hpp"

namespace ulmus {

Clustering cluster(const Context& context, const Samples& samples, std::optional<Index> n_clusters,
                   const Options& options) {
  Options of_model = options;
  of_model.method = Method::automatic;
  of_model.task = Task::classify;
  validate(of_model);
  refuse(n_clusters && *n_clusters < 1, "{} must be at least 1; leave it out to have it chosen",
         option("n_clusters"));
  Call call(context, of_model);
  Clustering result = fit_clustering(call.job(), samples, n_clusters);
  result.summary = call.finish();
  return result;
}

bool is_clustering(const Model& model) { return model.data().is_clustering; }

}  // namespace ulmus
