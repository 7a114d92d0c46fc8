# shellcheck shell=bash disable=SC2154
# What deploy does on a host. It reaches bash on standard input, after $install and $address and before one call of a
# function, so no value is ever on a command line. It deletes nothing but its own temporary files.
set -eu -o pipefail
export LC_ALL=C
umask 022
cd /

# Hosts that share a home directory share the rest of the installation.
own=$install/hosts/$address
marker=$install/.quern-deploy

# The prefix tells an answer from whatever the account's start-up files print.
say() { printf '\nquern:%s %s\n' "$1" "${2-}"; }

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

# replace FILE MODE TEXT: whole or not at all.
replace() {
  local new
  new=$(mktemp "$1.XXXXXX")
  printf '%s' "$3" >"$new"
  chmod "$2" "$new"
  sync "$new"
  mv -T "$new" "$1"
}

# A service holds its lock for as long as it runs, so a pid that a stranger has since been given is never trusted.
is_running() { [[ -e $own/$1.lock ]] && ! flock --shared --nonblock "$own/$1.lock" true; }

# A user's units live in their home, and would start on every host that mounts it.
manager() {
  if [[ ! -d /run/systemd/system ]]; then
    echo none
  elif ((EUID == 0)); then
    echo system
  elif [[ $(stat -f -c %T ~) != nfs ]] && systemctl --user show-environment &>/dev/null; then
    echo user
  else
    echo none
  fi
}

units() { if ((EUID == 0)); then echo /etc/systemd/system; else echo ~/.config/systemd/user; fi; }

has_unit() { [[ $(manager) != none && -e $(units)/quern-$1.service ]]; }

systemd() { systemctl --quiet "--$(manager)" "$@"; }

# Looking. None of these changes anything.

describe_host() {
  local tool role version
  for tool in tar flock setsid timeout getent realpath; do
    type -P "$tool" >/dev/null || say problem "The program $tool is not installed."
  done
  say platform "$(uname -sm)"
  say manager "$(manager)"
  for version in "$install"/versions/*; do
    [[ ! -d $version ]] || say version "${version##*/}"
  done
  [[ ! -e $install/home/secret ]] || say secret "$(<"$install/home/secret")"
  for role in master node; do
    [[ ! -s $own/$role.started ]] || say "$role.started" "$(<"$own/$role.started")"
    ! is_running $role || say "$role.running"
  done
}

check_writable() {
  local above=$1
  while [[ ! -e $above && ! -L $above ]]; do above=$(dirname "$above"); done
  if [[ ! -d $above ]]; then
    say problem "$above is not a directory."
  elif [[ ! -w $above || ! -x $above ]]; then
    say problem "$(id -un) cannot write $1. As root, run: install -d -o $(id -un) $(printf %q "$1")"
  fi
}

check_install() {
  local name
  check_writable "$install"
  for name in bin current versions hosts home backups; do
    say claim "$(realpath -m "$install")/$name"
    if [[ ! -e $marker && (-e $install/$name || -L $install/$name) ]]; then
      say problem "$install/$name was not made by 'quern deploy'. Choose another install_dir."
    fi
  done
}

# has_data ROLE DIRECTORY: goes by Quern's own files, since anybody may have a folder named journal.
has_data() {
  if [[ $1 == master ]]; then [[ -e $2/journal/QUERN || -e $2/group/QUERN ]]; else [[ -e $2/node.json ]]; fi
}

was_deployed() { grep -qsxF -e "$2" "$own/$1.dirs"; }

# check_directory ROLE DIRECTORY: a service clears parts of its directory, so it gets none with somebody's files.
check_directory() {
  say claim "$(realpath -m "$2")"
  if has_data "$1" "$2"; then
    say "$1.data"
    [[ ! -e $2/group/QUERN ]] || say "$1.group"
    [[ $1 != master || -e $install/home/secret || ! -r $2/secret ]] || say secret "$(<"$2/secret")"
  elif ! was_deployed "$1" "$2" && [[ -d $2 && ! ($1 == node && -e $2/adopt) ]] &&
    [[ -n $(find "$2/" -mindepth 1 -maxdepth 1 ! -name lost+found -print -quit) ]]; then
    say problem "$2 holds files that are not a $1's. Name an empty or new directory."
  fi
  # A node bears the failure of a disk, so that must not hold up a deploy.
  if [[ $1 == master ]] || ! was_deployed "$1" "$2"; then check_writable "$2"; fi
}

# check_port ROLE PORT
check_port() {
  if ! is_running "$1" && grep -qsE ":$(printf %04X "$2") [0-9A-F]+:0000 0A " /proc/net/tcp /proc/net/tcp6; then
    say problem "Port $2 is taken, by a process that this file did not start."
  fi
}

check_name() {
  getent ahosts "$1" >/dev/null || say problem "It cannot resolve '$1'. Give that host an address in the file."
}

# Its failure is an answer too: the reason is on standard error.
status() {
  local json
  json=$(QUERN_HOME=$install/home timeout 20 "$install/current/bin/quern" status --json) || return 0
  say status "${json//$'\n'/}"
}

end_of_log() {
  if has_unit "$1"; then
    journalctl "--$(manager)" --unit "quern-$1" --lines 10 --output cat || true
    echo "See: journalctl --$(manager) --unit quern-$1"
  else
    tail -n 5 "$own/$1.log"
    echo "Its log is $own/$1.log."
  fi
}

# last_words ROLE PID: says nothing while that process runs.
last_words() {
  if is_running "$1" && [[ $(<"$own/$1.started") == "$2 "* ]]; then return; fi
  say ended
  end_of_log "$1" >&2
}

# Changing.

# prepare SECRET MASTERS
prepare() {
  local new
  if [[ $(manager) == user && ! -e /var/lib/systemd/linger/$(id -un) ]]; then
    loginctl --no-ask-password enable-linger ||
      fail "Its services would end at logout. As root, run: loginctl enable-linger $(id -un)"
  fi
  mkdir -p "$install"
  touch "$marker"
  mkdir -p "$install"/{bin,versions}
  (umask 077 && mkdir -p "$install"/{home,backups} "$own")
  touch "$install/home/deployed" # Keeps commands on this host from replacing the secret.
  # Unlike a rename, a link replaces nothing.
  new=$(mktemp "$install/home/secret.XXXXXX")
  printf '%s\n' "$1" >"$new"
  sync "$new"
  ln "$new" "$install/home/secret" 2>/dev/null || true
  rm "$new"
  [[ $(<"$install/home/secret") == "$1" ]] || fail "It has another secret by now. Is somebody else deploying?"
  replace "$install/home/address" 600 "$2"$'\n'
  # shellcheck disable=SC2016
  replace "$install/bin/quern" 755 '#!/usr/bin/env bash
# The quern command of this cluster, connected to it.
install=$(readlink -f "$0")
install=${install%/bin/quern}
QUERN_HOME=${QUERN_HOME:-$install/home} exec "$install/current/bin/quern" "$@"
'
}

# unpack VERSION: the archive follows on standard input.
unpack() {
  stage=$(mktemp -d "$install/versions/.unpacking-XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  (cd "$stage" && tar --extract --file - --no-same-owner --warning=no-timestamp) # --directory would unescape it.
  chmod 755 "$stage"
  "$stage/bin/quern" --version >/dev/null || fail "Version $1 does not run here."
  find "$stage" ! -type l -exec sync {} +
  mv -T "$stage" "$install/versions/$1" 2>/dev/null || [[ -d $install/versions/$1 ]]
}

switch_to() {
  ln -sfn "versions/$1" "$own/current"
  mv -T "$own/current" "$install/current"
}

backup() {
  QUERN_HOME=$install/home "$install/current/bin/quern" backup --quiet "$install/backups/$1"
}

# The backup follows on standard input. The master's script restores it if there is no metadata.
receive_backup() {
  (umask 077 && cat >"$own/restore.part")
  [[ $(stat -c %s "$own/restore.part") == "$1" ]] || fail "The backup did not arrive whole."
  mv -T "$own/restore.part" "$own/master.restore"
}

# The master has its metadata. From now on an empty directory means a lost or unmounted disk, and is not filled unasked.
settle_master() {
  rm -f "$own"/master.{new,restore}
  sync "$own"
}

# define ROLE SCRIPT UNIT DIRECTORIES
define() {
  replace "$own/$1.sh" 755 "$2"
  replace "$own/$1.dirs" 644 "$4"$'\n'
  if [[ $1 == master ]] && ! has_data master "$4"; then touch "$own/master.new"; fi
  if [[ $(manager) != none ]]; then
    mkdir -p "$(units)"
    replace "$(units)/quern-$1.service" 644 "$3"
    systemd daemon-reload
  fi
}

last_start() { stat -c %y "$own/$1.started" 2>/dev/null || true; }

# Says what its script wrote down, whether or not it ran already.
start() {
  local before deadline=$((SECONDS + 60))
  [[ -e $own/$1.sh ]] || fail "It has no $1 yet. Run 'quern deploy' first."
  if ! is_running "$1"; then
    before=$(last_start "$1")
    if has_unit "$1"; then
      systemd enable "quern-$1"
      systemd restart "quern-$1"
    else
      setsid bash "$own/$1.sh" "--log=$own/$1.log" </dev/null &>>"$own/$1.log" &
    fi
    while [[ $(last_start "$1") == "$before" ]]; do
      ((SECONDS < deadline)) || fail "Its $1 does not start. $(end_of_log "$1")"
      sleep 0.05
    done
  fi
  say "$1.started" "$(<"$own/$1.started")"
}

stop() {
  local pid
  if has_unit "$1"; then
    systemd stop "quern-$1"
  fi
  is_running "$1" || return 0
  read -r pid _ <"$own/$1.started"
  kill -TERM "$pid" || true
  if ! flock --shared --wait 30 "$own/$1.lock" true; then
    kill -KILL -- "-$pid"
    flock --shared --wait 30 "$own/$1.lock" true || fail "Its $1, pid $pid, does not end. A disk may have hung."
  fi
}

# So that a reboot does not start it.
disable() {
  if has_unit "$1"; then
    systemd disable "quern-$1"
  fi
}
