//go:build apps

package chromium_test

import (
	"testing"

	"github.com/reins/reins/internal/dev/testkit"
)

func under(base string, paths ...string) []string {
	for i, path := range paths {
		paths[i] = base + path
	}
	return paths
}

func TestAppControlsAgreeWithChromeOnThePythonDocs(t *testing.T) {
	newOracle(t).judge(
		under("file:///usr/share/doc/python3.11/html/", "index.html", "library/os.html", "library/index.html",
			"tutorial/classes.html", "search.html")...)
}

const populateGitea = `
	const form = new URLSearchParams({ user_name: 'tester', email: 'tester@example.com', password: 'long-enough-1', retype: 'long-enough-1' });
	await fetch('/user/sign_up', { method: 'POST', body: form });
	for (const [path, body] of [
		['user/repos', { name: 'demo', auto_init: true, readme: 'Default', license: 'MIT' }],
		['repos/tester/demo/labels', { name: 'bug', color: '#ee0701' }],
		['repos/tester/demo/issues', { title: 'It broke', body: '- [ ] mend it', labels: [1] }],
		['repos/tester/demo/contents/notes.md', { content: btoa('notes'), new_branch: 'notes' }],
		['repos/tester/demo/pulls', { title: 'Add notes', head: 'notes', base: 'main' }],
	]) {
		const headers = { 'Content-Type': 'application/json', Authorization: 'Basic ' + btoa('tester:long-enough-1') };
		const response = await fetch('/api/v1/' + path, { method: 'POST', headers, body: JSON.stringify(body) });
		if (!response.ok) throw new Error(path + ': ' + await response.text());
	}`

func TestAppControlsAgreeWithChromeOnGitea(t *testing.T) {
	gitea, o := testkit.Gitea(t), newOracle(t)
	_, err := o.open(gitea+"/user/sign_up").Eval(o.ctx, populateGitea)
	o.must(err)
	o.judge(append(
		under(gitea, "/", "/repo/create", "/explore/repos", "/user/settings", "/-/admin/users", "/-/admin/config/settings",
			"/tester"),
		under(gitea+"/tester/demo", "", "/issues", "/issues/1", "/issues/new", "/labels", "/pulls/2", "/pulls/2/files",
			"/commits/branch/main", "/branches", "/_edit/main/README.md", "/settings")...)...)
}
