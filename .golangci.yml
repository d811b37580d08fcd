version: "2"

run:
  build-tags: [apps]

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*hash/maphash.Hash).WriteString, (*hash/maphash.Hash).WriteByte]
    # The order of the packages is held by internal/dev/vet. These rules forbid what that order alone would allow.
    depguard:
      rules:
        front-ends:
          files: ["**/internal/{visual,qa,shot,server,mcp,scripts,skills,agent,tools,model}/**", "!$test"]
          deny:
            - {pkg: github.com/reins/reins/internal/session/daemon, desc: a front end is given its runners}
            - {pkg: github.com/reins/reins/internal/session, desc: a front end is given its runners}
            - {pkg: github.com/reins/reins/internal/browser/launch, desc: a front end is given its runners}
            - {pkg: github.com/reins/reins/internal/session/catalog, desc: a front end is given its catalog}
        above-the-engine-seam:
          files: ["**/internal/**", "!**/internal/{launch,engine,cdp,testkit,bench}/**", "!$test"]
          deny:
            - {pkg: github.com/chromedp/cdproto, desc: use the interfaces of engine}
            - {pkg: github.com/reins/reins/internal/browser/chromium, desc: use the interfaces of engine}
            - {pkg: github.com/reins/reins/internal/browser/webdriver, desc: use the interfaces of engine}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/reins/reins]
