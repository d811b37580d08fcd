version: "2"

run:
  build-tags: [apps]

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, lll, misspell, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*hash/maphash.Hash).WriteString, (*hash/maphash.Hash).WriteByte]
    lll:
      line-length: 120
    # Imports point down this list of groups, so each rule denies the groups above its own.
    depguard:
      rules:
        app:
          files: ["**/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
        qa:
          files: ["**/internal/qa/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
        agent:
          files: ["**/internal/agent/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
        session:
          files: ["**/internal/session/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
        command:
          files: ["**/internal/command/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
        inspect:
          files: ["**/internal/inspect/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
            - {pkg: github.com/reins/reins/internal/command}
        page:
          files: ["**/internal/page/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
            - {pkg: github.com/reins/reins/internal/command}
            - {pkg: github.com/reins/reins/internal/inspect}
        artifact:
          files: ["**/internal/artifact/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
            - {pkg: github.com/reins/reins/internal/command}
            - {pkg: github.com/reins/reins/internal/inspect}
            - {pkg: github.com/reins/reins/internal/page}
        browser:
          files: ["**/internal/browser/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
            - {pkg: github.com/reins/reins/internal/command}
            - {pkg: github.com/reins/reins/internal/inspect}
            - {pkg: github.com/reins/reins/internal/page}
            - {pkg: github.com/reins/reins/internal/artifact}
        guard:
          files: ["**/internal/guard/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
            - {pkg: github.com/reins/reins/internal/command}
            - {pkg: github.com/reins/reins/internal/inspect}
            - {pkg: github.com/reins/reins/internal/page}
            - {pkg: github.com/reins/reins/internal/artifact}
            - {pkg: github.com/reins/reins/internal/browser}
        base:
          files: ["**/internal/base/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/dev}
            - {pkg: github.com/reins/reins/internal/app}
            - {pkg: github.com/reins/reins/internal/qa}
            - {pkg: github.com/reins/reins/internal/agent}
            - {pkg: github.com/reins/reins/internal/session}
            - {pkg: github.com/reins/reins/internal/command}
            - {pkg: github.com/reins/reins/internal/inspect}
            - {pkg: github.com/reins/reins/internal/page}
            - {pkg: github.com/reins/reins/internal/artifact}
            - {pkg: github.com/reins/reins/internal/browser}
            - {pkg: github.com/reins/reins/internal/guard}
        above-the-engine-seam:
          files: ["**/internal/**", "!**/internal/{browser,dev}/**", "!$test"]
          deny:
            - {pkg: github.com/chromedp/cdproto, desc: use the interfaces of engine}
            - {pkg: github.com/reins/reins/internal/browser/chromium, desc: use the interfaces of engine}
            - {pkg: github.com/reins/reins/internal/browser/webdriver, desc: use the interfaces of engine}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Go cannot continue a struct tag or a raw string on the next line.
      - {linters: [lll], source: "`"}
      - {linters: [lll], path: _test\.go}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/reins/reins]
