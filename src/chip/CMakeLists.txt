cairn_module(chip LINK cairn_base)
cairn_tests(chip LINK cairn_chip)
