package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// suite is the same case for each tool.
type suite struct{ reins, playwright string }

var shopSuite = suite{`
    - Go to /login
    - Click "Reject"
    - Fill "Email" with "admin@test.com"
    - Fill "Password" with "secret"
    - Click "Continue"
  assertions:
    - {check: url_matches, target: /dashboard}
    - {check: text_contains, target: Welcome back}`, `
  await page.goto('/login');
  await page.getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Email').fill('admin@test.com');
  await page.getByLabel('Password').fill('secret');
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page).toHaveURL(/\/dashboard/);
  await expect(page.getByText('Welcome back')).toBeVisible();`}

var gallerySuite = suite{`
    - 'Go to /#/mui'
    - Select "Large" from "Size"
    - Select "Cherry" from "Fruit"
    - Check "Alerts"
    - Click "Save"
    - Should see "Settings saved"`, `
  await page.goto('/#/mui');
  await page.getByRole('combobox', { name: 'Size' }).click();
  await page.getByRole('option', { name: 'Large' }).click();
  await page.getByRole('combobox', { name: 'Fruit' }).click();
  await page.getByRole('option', { name: 'Cherry' }).click();
  await page.getByLabel('Alerts').check();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Settings saved')).toBeVisible();`}

const (
	// mostSuiteRounds keeps the slow measurements short.
	mostSuiteRounds = 3
	playwrightCases = `const { test, expect } = require('@playwright/test');
for (let i = 0; i < %d; i++) test('case ' + i, async ({ page }) => {%s
});`
	playwrightConfig = `module.exports = {
  fullyParallel: true, workers: 2, reporter: 'dot',
  use: { baseURL: %q, viewport: { width: 1280, height: 900 }, launchOptions: { executablePath: %q } },
};`
)

// playwright prepares Playwright Test to run a case some times over.
func (b *bench) playwright(each suite, cases int, address string) *tool {
	modules, err := filepath.Abs(filepath.Join(b.cache, "playwright/node_modules"))
	folder, folderErr := os.MkdirTemp(b.scratch, "playwright")
	return &tool{
		program: filepath.Join(modules, ".bin/playwright"), folder: folder, env: []string{"NODE_PATH=" + modules},
		err: errors.Join(err, folderErr,
			os.WriteFile(filepath.Join(folder, "playwright.config.js"), fmt.Appendf(nil, playwrightConfig, address, b.browser),
				0o644),
			os.WriteFile(filepath.Join(folder, "a.spec.js"), fmt.Appendf(nil, playwrightCases, cases, each.playwright), 0o644)),
	}
}

func (b *bench) gallerySuite() {
	const cases = 12
	playwright, brief := b.playwright(gallerySuite, cases, b.gallery), *b
	brief.rounds = min(b.rounds, mostSuiteRounds)
	medians := brief.turnAbout(
		func() { b.runSuite(gallerySuite, cases, b.gallery) },
		func() { playwright.find(playwright.run("test"), fmt.Sprint(cases, " passed")) },
	)
	b.report.add("React with MUI, 12 cases on 2 workers, against Playwright Test", "s", medians[0]/1000, medians[1]/1000,
		0.7)
	b.peer.err = errors.Join(b.peer.err, playwright.err)
}

// suites compares `qa run` with Playwright Test, and a long suite with a short one.
func (b *bench) suites() {
	const few, many = 40, 400
	playwright, brief := b.playwright(shopSuite, few, b.shop), *b
	brief.rounds = min(b.rounds, mostSuiteRounds)
	var fewMemory memory
	medians := brief.turnAbout(
		func() { fewMemory = b.runSuite(shopSuite, few, b.shop) },
		func() { playwright.find(playwright.run("test"), fmt.Sprint(few, " passed")) },
		func() { b.reins.err = errors.Join(b.reins.err, b.bareSuite(few)) },
	)
	started := time.Now()
	manyMemory := b.runSuite(shopSuite, many, b.shop)
	b.report.add("40 cases on 2 workers, against Playwright Test", "s", medians[0]/1000, medians[1]/1000, 0.5)
	b.report.add("their floor: the bare protocol in the place of reins", "s", medians[2]/1000, medians[1]/1000, 0)
	b.report.add("400 cases (one run), against reins's 40", "s", time.Since(started).Seconds(), medians[0]/1000, 11)
	b.report.add("reins's peak memory in those", "MB", manyMemory.own, fewMemory.own, 0)
	b.report.add("the same, with its browsers", "MB", manyMemory.all, fewMemory.all, 0)
	b.report.note("Playwright Test is %s", strings.ToLower(strings.TrimSpace(playwright.run("--version"))))
	b.peer.err = errors.Join(b.peer.err, playwright.err)
}

// memory is the largest resident size of a run, in megabytes. All counts shared pages once for each process.
type memory struct{ own, all float64 }

func (b *bench) runSuite(each suite, cases int, address string) (peak memory) {
	var text strings.Builder
	for i := range cases {
		fmt.Fprintf(&text, "- name: case %d\n  steps:%s\n", i, each.reins)
	}
	b.reins.err = errors.Join(b.reins.err,
		os.WriteFile(filepath.Join(b.scratch, "suite.yaml"), []byte(text.String()), 0o644))
	ended := make(chan string)
	go func() { ended <- b.reins.run("qa", "run", "suite.yaml", "--url", address, "--workers", "2") }()
	for {
		select {
		case output := <-ended:
			b.reins.find(output, fmt.Sprint("(?m)^", cases, " passed in"))
			return peak
		case <-time.After(250 * time.Millisecond):
			for _, pid := range childrenOf("self") {
				peak = memory{max(peak.own, statusMegabytes(pid, "VmHWM:")), max(peak.all, residentTree(pid))}
			}
		}
	}
}

// childrenOf needs Linux.
func childrenOf(pid string) (children []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children") // The pattern is valid.
	for _, list := range lists {
		text, _ := os.ReadFile(list) // The thread may have ended.
		children = append(children, strings.Fields(string(text))...)
	}
	return children
}

func residentTree(pid string) float64 {
	total := statusMegabytes(pid, "VmRSS:")
	for _, child := range childrenOf(pid) {
		total += residentTree(child)
	}
	return total
}

func statusMegabytes(pid, field string) float64 {
	status, _ := os.ReadFile("/proc/" + pid + "/status") // The process may have ended.
	_, rest, _ := strings.Cut(string(status), field)
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kilobytes, _ := strconv.ParseFloat(number, 64)
	return kilobytes * 1024 / 1e6
}
