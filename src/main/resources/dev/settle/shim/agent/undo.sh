#!/bin/sh
# Undoes a change to containerd that settle's agent did not live to confirm. A systemd timer runs it, because no pod
# can start while containerd is down. Usage: undo.sh UNIT
cd "$(dirname "$0")" && [ -f journal.json ] || exit 0

while read -r index after file; do
  now=none
  [ ! -f "$file" ] || now=$(sha256sum <"$file" | cut -d ' ' -f 1)
  # Anything else is either restored already or someone's later edit.
  [ "$now" = "$after" ] || continue
  if [ -f "$index.before" ]; then
    cp -p "$index.before" "$file.settle-old" && mv -f "$file.settle-old" "$file"
  else
    rm -f "$file"
  fi
done <files

: >undone
sync
systemctl reset-failed "$1"
systemctl restart "$1"
