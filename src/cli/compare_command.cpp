// cairn compare
#include <cstdio>
#include <memory>

#include "cli/command.h"
#include "verify/compare_files.h"

namespace cairn::cli {

Action add_compare_command(CLI::App& app) {
  struct Arguments {
    verify::CompareRequest request;
    std::vector<std::string> files;
    double threshold = 0;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  verify::CompareRequest& request = arguments->request;

  CLI::App* command = app.add_subcommand("compare", "Judge a tensor against its reference");
  command
      ->add_option("FILE", arguments->files,
                   "ACTUAL GOLDEN [NATIVE] as safetensors, .npy or raw files, or one safetensors file with tensors "
                   "named actual, golden and native")
      ->required();
  command->add_option("--standard", request.standard, "strict (the default), cann-bench, cannbot or cannbot-v2");
  const CLI::Option* threshold =
      command->add_option("--threshold", arguments->threshold, "Replaces the dtype's threshold; 0 compares bits");
  command->add_flag("--json", arguments->json, "Print the verdict as JSON");
  command->add_option("--dtype", request.dtype, "The dtype of raw files, such as float16");
  command->add_option("--golden-dtype", request.golden_dtype, "The dtype of a raw golden, if it differs");
  command->add_option("--shape", request.shape, "The shape of raw files, such as 32,1024");
  command->add_option("--blocks", request.blocks, "Blocks of the launch, to recognise one core's share");
  command->add_option("--input-dtype", request.input_dtype,
                      "For cannbot: the inputs' dtype; a floating one lets integers differ by 1");
  command->add_flag("--non-compute", request.non_compute, "For cannbot: the operator only moves data; compare bits");

  return [arguments, threshold] {
    arguments->request.files.assign(arguments->files.begin(), arguments->files.end());
    if (threshold->count() > 0) arguments->request.threshold = arguments->threshold;
    const verify::Verdict verdict = verify::compare_files(arguments->request);
    const std::string text =
        arguments->json ? dump_json(verify::comparison_json(verdict), 2) + "\n" : verify::comparison_text(verdict);
    std::fwrite(text.data(), 1, text.size(), stdout);
    return verdict.passed() ? ExitCode::kPassed : ExitCode::kWrongKernel;
  };
}

}  // namespace cairn::cli
