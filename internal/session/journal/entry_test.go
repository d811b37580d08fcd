package journal

import "testing"

func TestAPasswordLeavesAnAddress(t *testing.T) {
	for address, want := range map[string]string{
		"https://ann:p@ss@shop.example/a": "https://ann:${URL_PASSWORD}@shop.example/a",
		"https://ann@shop.example:8443/":  "https://ann@shop.example:8443/",
		"https://shop.example/?to=a:b@c":  "https://shop.example/?to=a:b@c",
	} {
		if got := withoutPassword(address); got != want {
			t.Errorf("%s is recorded as %s", address, got)
		}
	}
}

func TestAnyFieldGivesAValidVariable(t *testing.T) {
	for field, want := range map[string]string{
		"New password *": "${NEW_PASSWORD}", "2FA code": "${PASSWORD_2FA_CODE}", "パスワード": "${PASSWORD}",
	} {
		if got := variableFor(field); got != want {
			t.Errorf("%q gives %s, not %s", field, got, want)
		}
	}
}
