# Programs that manage processes or the machine itself.
? pgrep, pidof, pstree, top, htop, lsof, netstat, ss, free, vmstat, vm_stat, iostat, uptime, uname, arch, nproc,
  whoami, id, groups, who, w, tty, locale, getconf, sw_vers, lsb_release, lscpu, lsblk, system_profiler,
  nvidia-smi, ldd, otool, nm, objdump, readelf, size, journalctl, dmesg
: effect: read
  operands: text
  options:
    --vacuum-time, --vacuum-size, --kill: system
ps:
  effect: read
  operands: text
  when: { "e, eww, ewww, auxe, auxeww, auxwwe, axe, axeww": secret }
  options: { -E: secret, "-o, -p, -u": text }
  examples:
    ps aux: read
    ps eww: secret
date, gdate:
  effect: read
  operands: text
  options: { "-s, --set": system, "-d, -r, -v, -f": text, -I: text }
hostname: { effect: system, bare: read }
sysctl:
  effect: read
  when: { "*=*": system }
  options: { "-w, -p, --system": system }
fuser:
  effect: read
  options: { "-k, --kill": { effect: system, says: Stops other processes } }
kill:
  reader: kill
  operands: text
  options: { -s: text }
  examples:
    sleep 9 & kill $!: run
    kill -9 4242: system
pkill, killall:
  effect: system
  says: Stops every process named like {operands}
  examples:
    pkill -f node: system
crontab:
  effect: system
  says: Changes the machine's scheduled jobs
  options: { -l: { instead: read }, "-r, -e": system }
  examples:
    crontab -l: read
    crontab -r: system
systemctl, launchctl:
  effect: system
  says: Changes the machine's services
  commands:
    "status, show, cat, list, list-*, is-*, print": read
service:
  effect: system
  says: Changes the machine's services
defaults:
  effect: system
  commands: { "read, read-type, domains, find": read }
? reboot, shutdown, halt, poweroff, at, mount, umount, swapon, swapoff, modprobe, useradd, userdel, usermod,
  adduser, passwd, chsh, visudo, iptables, nft, ufw, pfctl, networksetup, scutil, pmset, csrutil, spctl,
  tccutil, setenforce, update-alternatives, ldconfig, renice, osascript
: system
mkfs, mkfs.ext4, fdisk, parted, wipefs, diskutil: [system, destroy]
security, secret-tool, pass, gopass, op, bw, keyring:
  effect: secret
  says: Opens a store of passwords
gpg, gpg2, age, sops, ssh-add, ssh-keygen:
  effect: secret
  says: Uses or makes private keys
  options: { "--verify, --list-keys": { instead: read } }
pbcopy, xclip, wl-copy: { effect: outside, says: Writes to the clipboard }
pbpaste, wl-paste:
  { effect: secret, says: "Reads the clipboard, which may hold credentials" }
open, xdg-open:
  effect: unknown
  says: Opens {1} in another program
tmux:
  effect: unknown
  says: Controls a terminal whose commands cannot be seen
  commands:
    "ls, list-*, has-session, capture-pane": read
