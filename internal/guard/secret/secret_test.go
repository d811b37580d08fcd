package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

const password = `p@ss "w\ord"/<é😀>&+%`

func inJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded[1 : len(encoded)-1])
}

func TestEverySpellingIsHidden(t *testing.T) {
	var set Set
	set.Keep(password)
	for _, spelling := range []string{
		password, url.QueryEscape(password), url.PathEscape(password), strings.ToLower(url.QueryEscape(password)),
		url.QueryEscape(url.QueryEscape(password)), inJSON(password), inJSON(inJSON(password)), html.EscapeString(password),
		inJSON(url.QueryEscape(password)),
		`p@ss \"w\\ord\"\/<\u00E9\ud83d\ude00>&+%`, url.QueryEscape(`p@ss \"w\\ord\"/<é😀>&+%`),
	} {
		if got := set.Hide("a=" + spelling + ";b"); got != "a=[hidden];b" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
	for _, user := range []string{"ada:", "adam:", "ad:"} {
		if got := set.Hide(base64.StdEncoding.EncodeToString([]byte(user + password))); !strings.Contains(got, Hidden) ||
			len(got) > 20 {
			t.Errorf("in base64 after %q it became %s", user, got)
		}
	}
}

func TestASecretThatWasCutShortIsHidden(t *testing.T) {
	var set Set
	set.Keep("correct horse")
	for text, want := range map[string]string{"a correct ho…": "a [hidden]…", "cor… correct": "cor… correct"} {
		if got := set.Hide(text); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestJSONStaysValid(t *testing.T) {
	var set Set
	set.Keep("123456")
	set.Keep("password")
	set.Keep(password)
	got := set.HideJSON([]byte(`{"password":123456,"a":["x 123456\"",` + strconv.Quote(password) + `],"123456":""}`))
	if want := `{"password":123456,"a":["x [hidden]\"","[hidden]"],"[hidden]":""}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestAnOrdinaryPasswordIsHiddenOnlyWhereItIsOne(t *testing.T) {
	const text = `/home/admin/a.png admin@x.test administer {"admin": "admin"} ?admin=1&pw=admin Hello admin.`
	for place, want := range map[Place]string{
		AsValue: `/home/admin/a.png admin@x.test administer {"admin": "admin"} ?admin=1&pw=[hidden] Hello admin.`,
		AsWord:  `/home/admin/a.png admin@x.test administer {"admin": "[hidden]"} ?admin=1&pw=[hidden] Hello [hidden].`,
	} {
		var set Set
		if set.KeepPassword("admin", place); set.Hide(text) != want {
			t.Errorf("got %s", set.Hide(text))
		}
	}
}

func TestSparedPathsStayWhole(t *testing.T) {
	var set Set
	set.Keep("admin")
	set.Spare("/home/admin/files")
	if got := set.Hide("/home/admin/files/a.png /admin/"); got != "/home/admin/files/a.png /[hidden]/" {
		t.Errorf("got %s", got)
	}
}

func TestAPasswordThatWasKeptTwiceOutlastsOneDrop(t *testing.T) {
	var set Set
	for _, value := range []string{"hunter22", "hunter22", "unfinished7"} {
		set.KeepPassword(value, AsWord)
	}
	set.DropPassword("hunter22", AsWord)
	set.DropPassword("unfinished7", AsWord)
	if got := set.Hide("hunter22 unfinished7"); got != "[hidden] unfinished7" {
		t.Errorf("got %s", got)
	}
}

func TestAVariablesValueBecomesItsName(t *testing.T) {
	var known Set
	for name, value := range map[string]string{"PASSWORD": "password", "N": "7", "KEY": `a "long" key/1`, "CARD": "41112222"} {
		known.KeepVariable(name, value)
	}
	for text, want := range map[string]string{
		`Fill "${PASSWORD}" PassWord`: `Fill "${PASSWORD}" ${PASSWORD}`, `7 of 170`: `${N} of 170`,
		`"a \"long\" key/1" "a \"lo…"`: `"${KEY}" "${KEY}…"`, `?k=a+%22long%22+key%2F1`: `?k=${KEY}`,
		`card 4111 - 2222, 4111-2222`: `card 4111 - 2222, ${CARD}`,
	} {
		if got := known.Hide(text); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}
