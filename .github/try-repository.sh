#!/bin/sh
# usage: try-repository.sh REPOSITORY maven|gradle...
# Tests and mutates a copy of examples/library outside the checkout, on an empty Maven and Gradle home, with the plugins
# of that Maven repository folder alone.
set -eu

# Git for Windows needs the path as Java takes it.
url=file:///$(cd "$1" && { pwd -W 2>/dev/null || pwd; } | sed 's|^/||; s|%|%25|g; s| |%20|g')
shift
example=$(cd "$(dirname "$0")/../examples/library" && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT

for tool in "$@"; do
  cp -R "$example" "$scratch/$tool build"
  cd "$scratch/$tool build"
  if [ "$tool" = maven ]; then
    repository="<pluginRepository><id>firsthand</id><url>$url</url></pluginRepository>"
    sed "s|<build>|<pluginRepositories>$repository</pluginRepositories><build>|" "$example/pom.xml" > pom.xml
    mvn --batch-mode --no-transfer-progress --strict-checksums "-Dmaven.repo.local=$scratch/m2" \
      test firsthand:mutate | tee log
  else
    echo "beforeSettings { it.pluginManagement.repositories { maven { url = uri('$url') } } }" > init.gradle
    gradle --no-daemon --gradle-user-home "$scratch/gradle home" --init-script init.gradle check firsthandMutate | tee log
  fi
  grep -q 'Firsthand: 2 tests ran 100%' log
  grep -q 'Firsthand: 2 rules passed' log
  grep -q '"killed": *[1-9]' */firsthand/mutate.json
done
