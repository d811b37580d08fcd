package inspect

import (
	"encoding/json"
	"time"

	"github.com/reins/reins/internal/page"
	"github.com/reins/reins/internal/page/snapshot"
)

// These are the calls of the page script that only this package makes.

func jsAuditDocument(record, most int) page.ScriptCall[frameAudit] {
	return page.ScriptCall[frameAudit]{Method: "auditDocument", With: page.Args{"record": record, "most": most}}
}

func jsAuditFrame(most int) page.ScriptCall[frameAudit] {
	return page.ScriptCall[frameAudit]{Method: "auditDocument", With: page.Args{"most": most}}
}

func jsAwaitImages[R any](everywhere bool) page.ScriptCall[R] {
	return page.ScriptCall[R]{Method: "awaitImages", With: page.Args{"everywhere": everywhere}}
}

func jsAxeFinish[R any](partials []json.RawMessage, tags []string, most int) page.ScriptCall[R] {
	return page.ScriptCall[R]{Method: "axeFinish", With: page.Args{"partials": partials, "tags": tags, "most": most}}
}

func jsAxeLocate[R any](selector string) page.ScriptCall[R] {
	return page.ScriptCall[R]{Method: "axeLocate", With: page.Args{"selector": selector}}
}

func jsAxePartial(with page.Args) page.ScriptCall[axePartial] {
	return page.ScriptCall[axePartial]{Method: "axePartial", With: with}
}

func jsCheckLayout(timeout time.Duration) page.ScriptCall[*frameLayout] {
	return page.ScriptCall[*frameLayout]{Method: "checkLayout", With: page.Args{"patienceMs": timeout.Milliseconds()}}
}

func jsClearHighlight() page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "clearHighlight", With: page.Args{}}
}

func jsElementMap[R any](area snapshot.Box, most int) page.ScriptCall[R] {
	return page.ScriptCall[R]{Method: "drawnScene", With: page.Args{"area": area, "most": most}}
}

func jsElementsUnder(areas []snapshot.Box) page.ScriptCall[[][]drawn] {
	return page.ScriptCall[[][]drawn]{Method: "elementsUnder", With: page.Args{"areas": areas}}
}

func jsExtractRows[R any](records []int, urls bool) page.ScriptCall[R] {
	return page.ScriptCall[R]{Method: "extractRows", With: page.Args{"records": records, "urls": urls}}
}

func jsExtractTable(records []int, urls bool) page.ScriptCall[*Table] {
	return page.ScriptCall[*Table]{Method: "extractRows", With: page.Args{"records": records, "urls": urls}}
}

func jsFreeze() page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "freeze", With: page.Args{}}
}

func jsHighlight(ms int64) page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "highlight", With: page.Args{"ms": ms}}
}

func jsReadArticle(record int) page.ScriptCall[Article] {
	return page.ScriptCall[Article]{Method: "readArticle", With: page.Args{"record": record}}
}

func jsReadFrameArticle() page.ScriptCall[Article] {
	return page.ScriptCall[Article]{Method: "readArticle", With: page.Args{}}
}

func jsReadTimings(withElements bool) page.ScriptCall[*timings] {
	return page.ScriptCall[*timings]{Method: "readTimings", With: page.Args{"withElements": withElements}}
}

func jsUnfreeze() page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "unfreeze", With: page.Args{}}
}

func jsUncover() page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "uncover", With: page.Args{}}
}

func jsUnfoldAround() page.ScriptCall[bool] {
	return page.ScriptCall[bool]{Method: "unfoldAround", With: page.Args{}}
}

func jsSweepPage() page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "sweepPage", With: page.Args{}}
}

func jsUnfoldPage(limit time.Duration) page.ScriptCall[any] {
	return page.ScriptCall[any]{Method: "unfoldPage", With: page.Args{"capMs": limit.Milliseconds()}}
}
