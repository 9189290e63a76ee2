"""A pack of linked code, on a GPU that is later than the pack's architecture."""

import os
import unittest

from harness import Case, launch


@unittest.skipUnless("FAKE_DRIVER_DIR" in os.environ, "FAKE_DRIVER_DIR is not set")
class LinkedPack(Case):
    def test_its_unlinked_ptx_does_not_serve(self):
        self.write("f.cu", "__device__ int f() { return 7; }")
        job = self.job("__device__ int f(); __global__ void k(int* out) { *out = f(); }", {}, launch("k", None), link=["f.cu"])
        self.text("pack", job, "--arch", "sm_80", "-o", "app.pack")
        self.env.update(CUKILN_PACK="app.pack", CUKILN_COMPILE="never", CUKILN_CACHE_DIR=str(self.dir / "empty"),
                        LD_LIBRARY_PATH=os.environ["FAKE_DRIVER_DIR"] + ":" + os.environ.get("LD_LIBRARY_PATH", ""))
        self.assert_error(["run", job], 4, "linked for sm_80", "sm_90")
