# Package managers for the whole machine.

brew:
  effect: system
  bare: read
  commands:
    list, ls, deps, uses, leaves, config, doctor, shellenv, desc, cat, help: read
    info, search, outdated: fetch
    install, reinstall, upgrade, tap, bundle: &installs
      effect: [install, system]
      says: Installs software on this machine
    services: { effect: system, bare: read, commands: { "list, info": read } }
  options:
    --prefix, --cellar, --repository: { instead: read }
  examples:
    brew list: read
    brew --prefix openssl: read
    brew install jq: [install, system]
    brew services stop postgresql: system

apt, apt-get, aptitude, dnf, yum, zypper, apk, port, snap, flatpak, winget, choco, scoop, pkg:
  effect: system
  commands:
    list, show, info, search, policy, provides, depends: read
    install, add, reinstall, upgrade, dist-upgrade, full-upgrade: *installs
  examples:
    apt list --installed: read
    apt-get remove nginx: system
    apk add curl: [install, system]

apt-cache, dpkg-query: read

dpkg:
  effect: system
  options:
    -l, --list, -L, --listfiles, -s, --status, -S, --search, --print-architecture:
      instead: read
    -i, --install, -r, --remove, -P, --purge: system
  examples:
    dpkg -l: read
    dpkg -i app.deb: system

pacman, yay, paru, rpm, emerge, nix-env, nix-collect-garbage: system
nixos-rebuild, darwin-rebuild, home-manager: system
softwareupdate, add-apt-repository, mas, sdkmanager: system
