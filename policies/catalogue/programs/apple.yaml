swift:
  operands: [script]
  bare: read
  options:
    --package-path: folder
    -c, --configuration, --filter: text
    -e: code
  commands:
    build, test, run, format: run
    package:
      commands:
        describe, dump-package, show-dependencies: read
        resolve: fetch
        clean, reset, init: edit
        update, add-dependency: install
    package-registry: ship
    sdk: system
  examples:
    swift test --filter DeployTests: run
    swift package update: install

xcodebuild:
  effect: run
  options:
    -scheme, -project, -workspace, -destination, -configuration, -sdk, -target: text
    -exportArchive, -exportNotarizedApp, -allowProvisioningUpdates: ship
    -license, -runFirstLaunch, -downloadPlatform: system
  examples:
    xcodebuild -scheme App test: run

xcrun:
  operands: [command]
  bare: read
  options:
    --sdk, -sdk: text
    -f, --find: { value: text, instead: read }
  commands:
    simctl:
      commands:
        list, get_app_container, listapps: read
        boot, bootstatus, shutdown, install, launch, terminate, openurl, io, ui, status_bar, privacy, location, push, addmedia: run
        spawn: { operands: [text, command] }
        erase, delete, uninstall: destroy
    xcresulttool, xccov, llvm-cov, xctrace: run
    altool, notarytool: ship
  examples:
    xcrun simctl list devices: read
    xcrun simctl erase all: destroy

swiftc, swiftlint, swiftformat, swift-format, xcodegen, xcbeautify, xcpretty, periphery: run
xcode-select:
  effect: system
  options: { "-p, --print-path": { instead: read } }
tuist: { commands: { "generate, build, test, graph": run, install: fetch } }

pod, carthage:
  commands:
    install, bootstrap, outdated, search: fetch
    update: install
    trunk: ship

fastlane:
  effect: ship
  commands: { "lanes, list": read, "scan, test, tests, lint": run }
  examples:
    fastlane beta: ship
