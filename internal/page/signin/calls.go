package signin

import "github.com/reins/reins/internal/page"

func jsFormRedirects(address string) page.ScriptCall[bool] {
	return page.ScriptCall[bool]{Method: "formRedirects", With: page.Args{"address": address}}
}

func jsShownLines(origin string) page.ScriptCall[[]string] {
	return page.ScriptCall[[]string]{Method: "shownLines", With: page.Args{"origin": origin}}
}

func jsSignInFields[R any]() page.ScriptCall[R] {
	return page.ScriptCall[R]{Method: "signInFields", With: page.Args{}}
}

func jsStoredTokens(origin string) page.ScriptCall[[]token] {
	return page.ScriptCall[[]token]{Method: "storedTokens", With: page.Args{"origin": origin}}
}
