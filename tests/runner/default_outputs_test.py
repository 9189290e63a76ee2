"""A search of a job with no `expect` holds each configuration to the default's outputs."""

from harness import array
from tune_test import OnFake


class OnTheFake(OnFake):
    def sized_by_block(self, **tune):
        return self.picky({}, buffers={"out": array("int32", "BLOCK")}, tune={"space": {"BLOCK": [64, 32]}, **tune})

    def test_output_of_another_shape_is_wrong(self):
        report = self.report("tune", self.sized_by_block())
        self.assertEqual((report["best"]["params"], report["counts"]["correctness"], report["verified"]),
                         ({"BLOCK": 32}, 1, True))

    def test_fixed_axis_is_still_compared_with_the_default(self):
        self.assertIn("tune.may_differ", self.text("tune", self.sized_by_block(), "--set", "BLOCK=64", status=1))

    def test_first_allowed_configuration_stands_in_for_a_default_that_is_not(self):
        self.assertEqual(self.report("tune", self.sized_by_block(constraints=["BLOCK > 32"]))["best"]["params"], {"BLOCK": 64})

    def test_default_that_fails_ends_the_search(self):
        job = self.picky({"N": [1, 2]}, params={"N": 4, "BLOCK": 32}, buffers={"out": array("int32", 1)})
        self.assert_error(["tune", job], 3, "default configuration", "four")

    def test_buffer_is_exempted_by_name(self):
        self.assertEqual(self.report("tune", self.sized_by_block(may_differ=["out"]))["counts"]["correct"], 2)
        self.assert_error(["tune", self.sized_by_block(may_differ=["otu"])], 2, "may_differ", "otu")
