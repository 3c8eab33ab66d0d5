"""The Spack recipe, which has pip install the checkout that holds it."""

import os
from pathlib import Path

from spack.package import *
from spack_repo.builtin.build_systems.python import PythonPackage


class Weald(PythonPackage):
    """An adaptive simulation engine for flows and waves, in which every method is a plugin."""

    git = Path(os.path.realpath(__file__)).parents[5].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    variant("dashboard", default=True, description="Build the dashboard; npm needs a network")
    variant("hdf5", default=True, description="Write and read compressed field files")
    variant("hypre", default=True, description="Build the preconditioner hypre")
    variant("trilinos", default=True, description="Build the MueLu, Ifpack2 and Belos plugins")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    conflicts("%gcc@:11", msg="The engine needs the C++20 of GCC 12")
    depends_on("cmake@3.24:", type="build")
    depends_on("ninja", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("py-pip@22.1:", type="build")
    depends_on("py-scikit-build-core@0.11:", type="build")
    depends_on("node-js@18.18:", type="build", when="+dashboard")
    depends_on("npm", type="build", when="+dashboard")

    depends_on("mpi", type=("build", "link", "run"))
    depends_on("boost@1.74: +program_options")
    depends_on("eigen@3.3:3")
    depends_on("iconv")
    depends_on("intel-tbb@2021:")
    depends_on("isa-l")
    depends_on("muparser@2.3:")
    depends_on("nlohmann-json@3.11:")
    depends_on("p4est +mpi")
    depends_on("xxhash@0.8:")
    depends_on("yaml-cpp@0.7:")
    depends_on("zfp")
    depends_on("zstd@1.4:")
    depends_on("hdf5@1.10.7: +mpi", when="+hdf5")
    depends_on("hypre@:2 +mpi", when="+hypre")
    depends_on("trilinos@13.2:13 +mpi +amesos2 +belos +ifpack2 +muelu +tpetra", when="+trilinos")

    with default_args(type=("build", "run")):
        depends_on("python@3.10:")
        depends_on("py-fastapi@0.115:0")
        depends_on("py-httptools@0.6:0")
        depends_on("py-httpx@0.27:0")
        depends_on("py-numpy@1.26:2")
        depends_on("py-orjson@3.9:3")
        depends_on("py-prometheus-client@0.20:0")
        depends_on("py-pydantic@2.7:2")
        depends_on("py-rich@13.7:15")
        depends_on("py-typer@0.16:0")
        depends_on("py-uvicorn@0.30:0")
        depends_on("py-uvloop@0.19:0")

    def config_settings(self, spec, prefix):
        # Plugins of users are built outside Spack, and must get the same instruction set.
        flags = microarchitecture_flags(spec, "cxx").split()
        names = [flag.partition("=")[2] for flag in flags if flag.startswith("-march=")]
        defines = {
            "WEALD_ARCHITECTURE": names[0] if names else "portable",
            "WEALD_DASHBOARD": spec.satisfies("+dashboard"),
            "MPI_C_COMPILER": spec["mpi"].mpicc,
            "MPI_CXX_COMPILER": spec["mpi"].mpicxx,
            # Otherwise CMake would take the system's.
            "CMAKE_DISABLE_FIND_PACKAGE_HDF5": spec.satisfies("~hdf5"),
            "CMAKE_DISABLE_FIND_PACKAGE_Trilinos": spec.satisfies("~trilinos"),
        }
        if spec.satisfies("~hypre"):
            defines["HYPRE_LIBRARY"] = "OFF"
        return {f"cmake.define.{name}": str(value) for name, value in defines.items()}

    def test_doctor(self):
        """Load every plugin, and solve a problem on two ranks."""
        Executable(self.prefix.bin.weald)("doctor")
