#!/bin/sh
# The recipe of the weald image. The Dockerfile, the Apptainer definition and `make image` all
# call it, as root in a bare Debian 12, in two stages:
#
#   build.sh compile   has pip install the checkout that holds this script in /opt/weald
#   build.sh finish    makes a system that has only /opt/weald ready to run it
#
# Outside, `build.sh sources` writes a tar archive of what `compile` needs to standard output.
# JOBS is the number of compilers, and ARCHITECTURE the instruction set, as -march names it.
set -eu

prefix=/opt/weald
notes=$prefix/share/weald/image
checkout=$(cd "$(dirname "$0")/.." && pwd)
export DEBIAN_FRONTEND=noninteractive

sources() {
  tar --create --directory "$checkout" --owner=0 --group=0 \
    --exclude=node_modules --exclude=__pycache__ --exclude='*.egg-info' --exclude='*.sif' \
    CMakeLists.txt LICENSE Makefile README.md pyproject.toml \
    cmake configs containers dashboard engine mk plugins scripts service templates tools
}

compile() {
  cd "$checkout"
  scripts/install_packages.sh make ca-certificates
  make build-packages node-packages
  python3 -m venv $prefix
  WEALD_ARCHITECTURE="${ARCHITECTURE:-portable}" CMAKE_BUILD_PARALLEL_LEVEL="${JOBS:-$(nproc)}" \
    $prefix/bin/pip install --verbose --no-cache-dir --disable-pip-version-check .
  mkdir -p $notes
  cp containers/build.sh $notes
  libraries >$notes/libraries.txt
}

# The packages that the binaries link against, in the form of a Depends field.
libraries() (
  cd "$(mktemp -d)"
  mkdir debian
  touch debian/control
  dpkg-shlibdeps --warnings=0 -dDepends -Tfound \
    $prefix/bin/weald-* $prefix/lib/weald/plugins/*.so 2>log ||
    { cat log >&2 && exit 1; }
  sed -n 's/^shlibs:Depends=//p' found
)

finish() {
  apt-get update -qq
  # Open MPI's own launcher serves `weald` inside the image, as under Docker.
  apt-get satisfy --yes --no-install-recommends -qq "$(cat $notes/libraries.txt)" \
    openmpi-bin python3 passwd
  apt-get clean
  rm -rf /var/lib/apt/lists/*
  ln -s $prefix/bin/weald $prefix/bin/weald-engine /usr/local/bin
  useradd --uid 1000 --user-group --create-home weald
  install --directory --owner=weald --group=weald /data
  # Charliecloud mounts only on folders that exist, and a shared image may be read-only.
  mkdir -p /gpfs /lustre /nfs /project /projects /scratch /users /work
  # A plugin that lacks a library would otherwise fail only once a case chooses it.
  if ldd $prefix/bin/weald-* $prefix/lib/weald/plugins/*.so | grep 'not found'; then
    exit 1
  fi
  weald --version
}

case ${1-} in
  sources | compile | finish) "$1" ;;
  *) echo "usage: $0 sources | compile | finish" >&2 && exit 2 ;;
esac
