cairn_module(chip LINK cairn_base cairn_tensor)
cairn_tests(chip LINK cairn_chip)
