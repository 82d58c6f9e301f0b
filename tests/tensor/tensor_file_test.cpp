#include "tensor/tensor_file.h"

#include <sys/stat.h>

#include <numeric>
#include <random>

#include "support/environment.h"
#include "tensor/convert.h"
#include "tensor/npy.h"

namespace cairn {
namespace {

using ::testing::ElementsAre;
using testing::throws_with;

std::string little_endian(std::uint64_t value, std::size_t width) {
  return {reinterpret_cast<const char*>(&value), width};
}

std::string safetensors(const std::string& header, std::size_t data_bytes) {
  return little_endian(header.size(), 8) + header + std::string(data_bytes, '\1');
}

std::string npy(const std::string& header, const std::string& data, char version = 1) {
  return std::string("\x93NUMPY") + version + '\0' + little_endian(header.size(), version == 1 ? 2 : 4) + header + data;
}

std::vector<double> values_of(const TensorView& view) {
  std::vector<double> values(view.elements());
  read_elements(view, 0, values);
  return values;
}

std::vector<double> npy_values(const std::string& bytes) {
  std::vector<std::byte> storage;
  return values_of(parse_npy(bytes, storage));
}

std::string good_safetensors() {
  return safetensors(R"({"__metadata__":{"a":"b"},"x":{"dtype":"I16","shape":[2,1],"data_offsets":[0,4]},)"
                     R"("y":{"dtype":"U8","shape":[],"data_offsets":[4,5]},)"
                     R"("z":{"dtype":"F32","shape":[0,3],"data_offsets":[2,2]}} )",
                     5);
}

std::string good_npy() {
  return npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n", std::string(12, '\1'));
}

TEST(Safetensors, ReadsAndWrites) {
  const std::string original = good_safetensors();
  for (const std::string& bytes : {original, encode_safetensors(parse_safetensors(original))}) {
    const NamedTensors tensors = parse_safetensors(bytes);
    ASSERT_EQ(tensors.size(), 3);
    EXPECT_EQ(tensors.at("x").shape, (Shape{2, 1}));
    EXPECT_THAT(values_of(tensors.at("x")), ElementsAre(257, 257));
    EXPECT_THAT(values_of(tensors.at("y")), ElementsAre(1));
    EXPECT_EQ(tensors.at("z").elements(), 0);
  }
}

TEST(Safetensors, NamesWhatIsWrong) {
  const auto entry = [](const std::string& shape, const std::string& offsets, const std::string& dtype = "U8") {
    return R"({"dtype":")" + dtype + R"(","shape":)" + shape + R"(,"data_offsets":)" + offsets + "}";
  };
  const auto one = [&](const std::string& text) { return safetensors(R"({"x":)" + text + "}", 8); };
  const std::pair<std::string, std::string> cases[] = {
      {little_endian(~0ULL, 8) + "{}", "the limit is"},
      {little_endian(100, 8) + "{}", "truncated"},
      {safetensors("{,}", 0), "not valid JSON at byte 9"},
      {safetensors("[]", 0), "not a JSON object"},
      {safetensors(std::string(100000, '['), 0), "nested too deeply"},
      {one("3"), "tensor 'x': 'dtype' must be a string"},
      {one(entry("[1]", "[0,1]", "C64")), "dtype 'C64'"},
      {one(entry("[-1]", "[0,1]")), "'shape' must be"},
      {one(entry("[1.5]", "[0,1]")), "'shape' must be"},
      {one(entry("[4294967296,4294967296]", "[0,0]")), "more than 2^56"},
      {one(entry("[1]", "[18446744073709551615,0]")), "'data_offsets' must be"},
      {one(entry("[1]", "[1,0]")), "[begin, end]"},
      {one(entry("[3]", "[0,4]")), "needs 3 bytes"},
      {one(entry("[9]", "[0,9]")), "truncated"},
      {one(entry("[4]", "[0,4]") + R"(,"y":)" + entry("[4]", "[3,7]")), "'x' and 'y' overlap"},
      {one(entry("[4]", "[0,4]") + R"(,"x":)" + entry("[4]", "[4,8]")), "'x' occurs twice"},
  };
  for (const auto& item : cases) EXPECT_THAT([&] { (void)parse_safetensors(item.first); }, throws_with(item.second));
}

TEST(Npy, ReadsEveryVersionAndByteOrder) {
  for (const char version : {'\1', '\2', '\3'}) {
    EXPECT_THAT(npy_values(npy("{'descr':'<i2','fortran_order':False,'shape':(2,)}", "\1\2\3\4", version)),
                ElementsAre(0x201, 0x403));
    EXPECT_THAT(npy_values(npy(R"({"shape": (2L,), "descr": ">i2", "fortran_order": False})", "\1\2\3\4", version)),
                ElementsAre(0x102, 0x304));
  }
  EXPECT_THAT(npy_values(npy("{'descr':'<V2','fortran_order':True,'shape':()}", "\xC0\x3F")), ElementsAre(1.5));
}

TEST(Npy, FortranOrderBecomesRowMajor) {
  std::string data(24, 0);
  std::iota(data.begin(), data.end(), 0);
  const auto values = npy_values(npy("{'descr':'|u1','fortran_order':True,'shape':(2,3,4)}", data));
  for (int at = 0; at < 24; ++at) {
    const int source = at / 12 + 2 * (at / 4 % 3) + 6 * (at % 4);
    EXPECT_EQ(values[at], source);
  }
}

TEST(Npy, NamesWhatIsWrong) {
  const std::pair<std::string, std::string> cases[] = {
      {npy("{}", "", 4), "versions 1 to 3"},
      {std::string("\x93NUMPY\2\0\xFF\xFF\xFF\xFF", 12), "the limit is"},
      {npy("{'descr':'<f4'}", ""), "expected the keys"},
      {npy("{'descr':[('a','<f4')]}", ""), "records"},
      {npy("{'descr':'|O','fortran_order':False,'shape':()}", ""), "dtype '|O'"},
      {npy("{'shape':(-1,)}", ""), "expected a size in the header at byte 20"},
      {npy("{'descr':'<f4','fortran_order':False,'shape':(9999999999,9999999999)}", ""), "more than 2^56"},
      {npy("{'descr':'<f4','fortran_order':False,'shape':(2,)}", "1234"), "truncated"},
  };
  for (const auto& item : cases) EXPECT_THAT([&] { npy_values(item.first); }, throws_with(item.second));
}

TEST(TensorFormats, EveryTruncationIsRefused) {
  for (std::string bytes = good_safetensors(); !bytes.empty();) {
    bytes.pop_back();
    EXPECT_THROW((void)parse_safetensors(bytes), InputError) << bytes.size();
  }
  for (std::string bytes = good_npy(); !bytes.empty();) {
    bytes.pop_back();
    EXPECT_THROW(npy_values(bytes), InputError) << bytes.size();
  }
}

TEST(TensorFormats, DamagedFilesAreRefusedOrStayInBounds) {
  std::mt19937 random(1);
  constexpr std::string_view kLikely = "0123456789-,:[]{}()'\"e.";
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string bytes = round % 2 == 0 ? good_safetensors() : good_npy();
    for (unsigned edits = 1 + random() % 2; edits > 0; --edits) {
      bytes[random() % bytes.size()] =
          random() % 4 == 0 ? static_cast<char>(random()) : kLikely[random() % kLikely.size()];
    }
    try {
      std::vector<std::byte> storage;
      const NamedTensors tensors =
          round % 2 == 0 ? parse_safetensors(bytes) : NamedTensors{{"", parse_npy(bytes, storage)}};
      const auto room = storage.empty() ? std::as_bytes(std::span(bytes)) : std::span<const std::byte>(storage);
      for (const auto& [name, view] : tensors) {
        ASSERT_TRUE(view.data >= room.data() && view.data + view.bytes() <= room.data() + room.size());
      }
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_STRNE(error.what(), "");
    }
  }
  EXPECT_GT(accepted, 100);
}

TEST(TensorFile, ChoosesTheFormatAndNamesTheFile) {
  const TempDir folder;
  const auto open = [&](const std::string& name, const std::string& bytes, const RawLayout& raw = {}) {
    write_file(folder.path() / name, bytes);
    return TensorFile(folder.path() / name, raw);
  };
  EXPECT_EQ(open("a.bin", good_safetensors()).tensors().size(), 3);
  EXPECT_EQ(open("b.bin", good_npy(), {DType::kInt8}).tensors().at("").shape, (Shape{2, 3}));
  EXPECT_EQ(open("c.bin", "123456", {DType::kFloat16}).tensors().at("").shape, (Shape{3}));
  EXPECT_THAT([&] { open("d.bin", "123456"); }, throws_with("d.bin: neither safetensors nor .npy"));
  EXPECT_THAT([&] { open("e.bin", "123456", {DType::kFloat32}); }, throws_with("no whole number of float32"));
  EXPECT_THAT([&] { open("f.bin", "123456", {DType::kInt8, Shape{2, 2}}); },
              throws_with("needs 4 bytes, but the file has 6"));
  EXPECT_THAT([&] { open("g.npy", ""); }, throws_with("g.npy: the file is empty"));
  EXPECT_THAT([&] { open("h.npz", "PK\3\4...."); }, throws_with("zip archive"));
  EXPECT_THAT([&] { TensorFile(folder.path() / "absent"); }, throws_with("absent: No such file"));
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
  EXPECT_THAT([&] { TensorFile(folder.path() / "pipe"); }, throws_with("not a regular file"));
}

}  // namespace
}  // namespace cairn
