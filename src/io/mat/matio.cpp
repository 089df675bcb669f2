// MATLAB files, through libmatio.
#ifdef ULMUS_WITH_MATIO
#include <matio.h>
#endif

#include <limits>
#include <memory>

#include "core/limits.hpp"
#include "core/messages.hpp"
#include "core/sparse.hpp"
#include "core/text.hpp"
#include "io/host.hpp"
#include "io/mat/file.hpp"

namespace ulmus {

#ifdef ULMUS_WITH_MATIO

namespace {

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

// libmatio reports a damaged stream only to its log, and returns what it got.
thread_local bool complained = false;

// The message is const only in later versions of libmatio.
const auto note_complaint = [](int level, auto* /*message*/) {
  complained = complained || level <= MATIO_LOG_LEVEL_WARNING;
};

[[noreturn]] void fail_damaged() { fail("the MATLAB file is damaged or cut short"); }

ElementType element_type(matio_types type) {
  const auto size = static_cast<Index>(Mat_SizeOf(type));
  if (type == MAT_T_DOUBLE || type == MAT_T_SINGLE) return {'f', size};
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  return {is_signed ? 'i' : 'u', size};
}

// Compressed columns are the compressed rows of the transpose.
SparseMatrix sparse_values(const matvar_t& variable, const std::vector<Index>& shape) {
  const auto& stored = *static_cast<const mat_sparse_t*>(variable.data);
  if (shape.size() != 2 || stored.njc != shape[1] + 1) fail_damaged();
  const Index count = stored.jc[shape[1]];
  if (count > stored.nir || count > stored.ndata) fail_damaged();
  SparseMatrix columns{
      shape[0], {stored.jc, stored.jc + stored.njc}, {stored.ir, stored.ir + count}};
  if (count > 0) {
    const ElementType type = element_type(variable.data_type);
    const std::string_view bytes(static_cast<const char*>(stored.data), count * type.size);
    const Array values = dense_array(bytes, type, {count}, false);
    const auto keep = [&](const auto* held) {
      if (held) columns.values.assign(held->flat().begin(), held->flat().end());
    };
    keep(std::get_if<Matrix<float>>(&values.values));
    keep(std::get_if<Matrix<double>>(&values.values));
  }
  check_structure(columns.view(), "the sparse matrix");
  return transposed(columns);
}

// libmatio pads an array that is shorter than its shape with zeros. An element takes a byte at
// least, and deflate packs 1,032 into one at most. HDF5 need not store zeros at all.
Index max_elements(mat_t* file, const matvar_t& variable) {
  if (Mat_GetVersion(file) == MAT_FT_MAT73) return std::numeric_limits<Index>::max();
  const auto bytes = static_cast<Index>(std::filesystem::file_size(Mat_GetFilename(file)));
  return variable.compression == MAT_COMPRESSION_NONE ? bytes : 1032 * bytes;
}

Array read_variable(mat_t* file, const std::string& name) {
  const Variable info(Mat_VarReadInfo(file, name.c_str()), Mat_VarFree);
  if (!info) fail_damaged();
  if (info->class_type < MAT_C_SPARSE || info->class_type > MAT_C_UINT64 || info->isComplex != 0) {
    fail("the variable {} is not an array of real numbers", shown(name));
  }
  std::vector<Index> shape(info->dims, info->dims + info->rank);
  // Sizes are checked before libmatio allocates.
  if (info->class_type != MAT_C_SPARSE) {
    if (element_count(shape) > max_elements(file, *info)) fail_damaged();
  } else if (shape.size() != 2 || shape[1] > max_columns || element_count({shape[0], 8}) < 0) {
    fail("the variable {} has more than {} columns", shown(name), max_columns);
  }
  const Variable variable(Mat_VarRead(file, name.c_str()), Mat_VarFree);
  if (!variable || variable->data == nullptr || complained) fail_damaged();
  if (variable->class_type == MAT_C_SPARSE) return {shape, sparse_values(*variable, shape)};
  return dense_array({static_cast<const char*>(variable->data), variable->nbytes},
                     element_type(variable->data_type), std::move(shape), true);
}

}  // namespace

MatFile open_mat_file(const std::string& path) {
  static const int log_is_ours = Mat_LogInitFunc("ulmus", note_complaint);
  complained = log_is_ours != 0;
  mat_t* const opened = Mat_Open(path.c_str(), MAT_ACC_RDONLY);
  if (opened == nullptr)
    fail("cannot open it as a MATLAB file; it must be a whole, unzipped file on disk");
  const std::shared_ptr<mat_t> file(opened, Mat_Close);
  std::size_t count = 0;
  char* const* directory = Mat_GetDir(file.get(), &count);
  std::vector<std::string> names;
  for (std::size_t k = 0; k < count && directory != nullptr; ++k) {
    if (directory[k] != nullptr && *directory[k] != 0) names.emplace_back(directory[k]);
  }
  if (complained) fail_damaged();
  // libmatio gives no name to an object, nor to the block of bytes in which MATLAB keeps them.
  return {names, names.size() < count,
          [file](const std::string& name) { return read_variable(file.get(), name); }};
}

#else

MatFile open_mat_file(const std::string& path) {
  if (host() == nullptr) fail("this build cannot read MATLAB files; save the array as .npy");
  return host()->open_mat(path);
}

#endif

}  // namespace ulmus
