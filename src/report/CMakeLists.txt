cairn_module(report LINK cairn_eval)
cairn_tests(report LINK cairn_report)
