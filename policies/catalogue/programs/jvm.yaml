# Java, Kotlin, Scala and Clojure. Their build tools' goals are judged by name.

mvn, mvnw, mvnd:
  effect: run
  bare: read
  options:
    -pl, --projects, -f, --file, -P, --activate-profiles, -T, -s, --settings, -D, -rf: text
  when:
    "flyway:clean, liquibase:dropAll": destroy
    "*deploy*, *publish*, *push*, *upload*, release:*, *:release, scm:*, jib:build": ship
    "flyway:migrate, flyway:repair, liquibase:update*, liquibase:rollback*, sql:execute": ship
    "archetype:*, dependency:get, versions:use-*, versions:update-*": install
    "exec:exec": unknown
    "help:effective-settings": secret
  examples:
    ./mvnw -q -pl core clean verify -Dtest=DeployTest: run
    mvn clean install: run
    mvn deploy: [run, ship]

gradle, gradlew:
  operands: task
  bare: run
  options:
    -p, --project-dir: folder
    --tests, -x, --exclude-task, -P, -D, --console, --configuration, --dependency, --args: text
    --scan: { effect: outside, says: Uploads a scan of the build }
  when:
    "*flywayClean, *dropAll": destroy
    "*flywayMigrate, *jib, *dockerPush*, *upload*": ship
  commands:
    # Release is a build type here, so these only build or test.
    "assemble*Release, bundle*Release, test*Release*Test, lint*Release, compile*Release*":
      operands: task
      effect: run
  examples:
    ./gradlew :app:test --tests '*DeployTest': run
    ./gradlew assembleRelease: run
    ./gradlew publishToSonatype: [run, ship]

sbt, mill, ant, lein, bb, scala-cli:
  operands: task
  bare: run
  examples:
    sbt test: run
    sbt publishSigned: [run, ship]

java, kotlin, scala, groovy, clojure, clj:
  effect: run
  options:
    -jar: script
    -cp, -classpath, --class-path: text
    -e: code

javac, kotlinc, scalac, javadoc:
  effect: run
  options: { -d: writes }

javap, jdeps, jps, jstack: read
ktlint, ktfmt, detekt, checkstyle, pmd, spotbugs, google-java-format, scalafmt, scalafix, clj-kondo: run

adb:
  options: { -s: text }
  commands:
    devices, logcat, version: read
    install, reverse, forward, start-server: run
    pull: { effect: read, operands: [reads, writes] }
    shell, exec-out:
      commands:
        getprop, dumpsys, logcat, ps, pidof, ls, screencap, uiautomator: &looks
          effect: read
          operands: text
          # The device's shell reads these words again.
          when: &again { "*;*, *&*, *|*, *>*, *`*, *$(*": unknown }
        input: { effect: run, when: *again }
        am: { commands: { "start, force-stop": { effect: run, when: *again } } }
        pm: { commands: { "list, path": *looks, "clear, uninstall": destroy } }
    uninstall: destroy
    push, root, reboot: system
  examples:
    adb logcat -d: read
    adb shell ls '; rm -r /sdcard': unknown
    adb shell rm -r /sdcard: unknown
