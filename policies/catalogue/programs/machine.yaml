# Programs that manage processes or the machine itself.
? pgrep, pidof, pstree, top, htop, lsof, netstat, free, vmstat, vm_stat, iostat, uptime, uname, nproc,
  whoami, id, groups, who, w, tty, locale, getconf, sw_vers, lsb_release, lscpu, lsblk, system_profiler,
  ldd, otool, nm, objdump, readelf, size, lspci, lsusb, lsmod, findmnt, mpstat, nvtop, gpustat, ioreg, getent
: effect: read
  operands: text
ss:
  effect: read
  operands: text
  options: { "--kill, -K": system, "--diag, -D": writes }
nvidia-smi, rocm-smi, amd-smi:
  effect: read
  operands: text
  when:
    {
      "mig, drain, set, reset, clocks, vgpu, boost-slider, conf-compute": system,
    }
  options: { "-f, --filename": writes }
  commands:
    dmon, pmon, topo, nvlink:
      { effect: read, harmless: -c= -s= -d= -o= -m -p2p= --status }
  harmless: >-
    -L --list-gpus -q --query -i= --id= -d= --display= -l --loop -lms --loop-ms -x --xml-format -u --unit -m -s=
    --query-gpu= --query-compute-apps= --query-accounted-apps= --query-supported-clocks= --format= --help-query-gpu
    -a --showuse --showmemuse --showmeminfo --showtemp --showpids --showproductname --showdriverversion --json
  examples:
    nvidia-smi --query-gpu=name,memory.used --format=csv -l 1: read
    nvidia-smi -pl 150: unknown
    nvidia-smi --gpu-reset: unknown
journalctl:
  effect: read
  operands: text
  options:
    --vacuum-time, --vacuum-size, --vacuum-files, --rotate, --flush, --relinquish-var, --setup-keys: system
dmesg:
  effect: read
  options:
    -C, --clear, -c, --read-clear, -D, --console-off, -E, --console-on, -n, --console-level: system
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
  options:
    { "-s, --set": system, "-d, -r, -v": text, "-f, --file": reads, -I: text }
hostname:
  effect: system
  bare: read
  harmless: -s --short -f --fqdn --long -d --domain -i --ip-address -I --all-ip-addresses -A -a
sysctl:
  effect: read
  when: { "*=*": system }
  options: { "-w, --write, -p, -f, --load, --system": system }
fuser:
  effect: read
  reader: kill-found
  options: { "--kill, -k": flag }
kill:
  reader: kill
  operands: text
  options: { -s: text }
  examples:
    sleep 9 & kill $!: run
    kill -9 4242: system
    sleep 9 & kill -9 -1 $!: system
pkill, killall:
  reader: kill-found
  operands: text
  options: { "--parent, -P": text, "--inverse, -v": flag }
  examples:
    pkill -f node: system
    npm start & pkill -P $!: run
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
? reboot, shutdown, halt, poweroff, at, umount, swapon, swapoff, modprobe, insmod, rmmod, useradd, userdel, usermod,
  adduser, passwd, chsh, visudo, iptables, nft, ufw, pfctl, networksetup, scutil, pmset, csrutil, spctl,
  tccutil, setenforce, update-alternatives, ldconfig, renice, osascript
: system
mount: { effect: system, bare: read, options: { "-a, --all": system } }
hostnamectl, timedatectl:
  { effect: system, bare: read, commands: { "status, show": read } }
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
  reader: open
  examples:
    open http://localhost:3000 coverage/index.html: run
    open report.html setup.command: unknown
    open -a Terminal notes.txt: unknown
tmux:
  effect: unknown
  says: Controls a terminal whose commands cannot be seen
  commands:
    "ls, list-*, has-session, capture-pane": read
    show-environment, showenv: secret
    "kill-*": { effect: system, says: Stops what runs in a terminal }
