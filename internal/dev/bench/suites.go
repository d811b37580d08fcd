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

// The same five steps and two checks, for each tool.
const (
	reinsCase = `- name: sign in %d
  steps:
    - Go to /login
    - Click "Reject"
    - Fill "Email" with "admin@test.com"
    - Fill "Password" with "secret"
    - Click "Continue"
  assertions:
    - {check: url_matches, target: /dashboard}
    - {check: text_contains, target: Welcome back}
`
	playwrightCases = `const { test, expect } = require('@playwright/test');
for (let i = 0; i < %d; i++) test('sign in ' + i, async ({ page }) => {
  await page.goto('/login');
  await page.getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Email').fill('admin@test.com');
  await page.getByLabel('Password').fill('secret');
  await page.getByRole('button', { name: 'Continue' }).click();
  await expect(page).toHaveURL(/\/dashboard/);
  await expect(page.getByText('Welcome back')).toBeVisible();
});`
	playwrightConfig = `module.exports = {
  fullyParallel: true, workers: 2, reporter: 'dot',
  use: { baseURL: %q, viewport: { width: 1280, height: 900 }, launchOptions: { executablePath: %q } },
};`
)

// suites compares `qa run` with Playwright Test, and a long suite with a short one.
func (b *bench) suites() {
	const few, many, mostRounds = 40, 400, 3
	folder := filepath.Join(b.scratch, "playwright")
	modules, err := filepath.Abs(filepath.Join(b.cache, "playwright/node_modules"))
	playwright := &tool{
		program: filepath.Join(modules, ".bin/playwright"), folder: folder, env: []string{"NODE_PATH=" + modules},
	}
	playwright.err = errors.Join(
		err,
		os.Mkdir(folder, 0o755),
		os.WriteFile(filepath.Join(folder, "playwright.config.js"), fmt.Appendf(nil, playwrightConfig, b.shop, b.browser),
			0o644),
		os.WriteFile(filepath.Join(folder, "shop.spec.js"), fmt.Appendf(nil, playwrightCases, few), 0o644),
	)
	brief := *b
	brief.rounds = min(b.rounds, mostRounds)
	var fewMemory memory
	medians := brief.turnAbout(
		func() { fewMemory = b.runSuite(few) },
		func() { playwright.find(playwright.run("test"), fmt.Sprint(few, " passed")) },
		func() { b.reins.err = errors.Join(b.reins.err, b.bareSuite(few)) },
	)
	started := time.Now()
	manyMemory := b.runSuite(many)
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

func (b *bench) runSuite(cases int) (peak memory) {
	var suite strings.Builder
	for i := range cases {
		fmt.Fprintf(&suite, reinsCase, i)
	}
	b.reins.err = errors.Join(b.reins.err,
		os.WriteFile(filepath.Join(b.scratch, "suite.yaml"), []byte(suite.String()), 0o644))
	ended := make(chan string)
	go func() { ended <- b.reins.run("qa", "run", "suite.yaml", "--url", b.shop, "--workers", "2") }()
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
