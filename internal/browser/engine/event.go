package engine

import "context"

// Event is something that happened in the browser. It is one of the types below.
type Event interface{ event() }

// TabOpened announces every tab, whether reins or a page opened it.
type TabOpened struct{ Tab Tab }

// TabClosed announces that a tab is gone.
type TabClosed struct{ Tab Tab }

// ConsoleError is a console.error call or a failed console.assert.
type ConsoleError struct {
	Tab   Tab
	Text  string
	Stack []CallSite
}

// Exception is an error that the page did not catch.
type Exception struct {
	Tab  Tab
	Text string
	// Stack is where it arose, if the engine knows.
	Stack []CallSite
}

// RequestFailed is a request with an error status, or with a Reason for having none.
type RequestFailed struct {
	Tab         Tab
	Method, URL string
	Status      int
	Reason      string
	// Body is set for a script's request that was answered with text.
	Body Body
}

// Alerted is an alert box, which the engine has accepted.
type Alerted struct {
	Tab     Tab
	Message string
	// Dismissed is the type of a question that the engine has declined by itself.
	Dismissed string
}

// DialogAnswered is the end of a dialog that stayed open, whoever answered it.
type DialogAnswered struct {
	Dialog   Dialog
	Accepted bool
	Text     string
}

// Note is a message that the page script sends by itself, because its document may be gone before Go asks.
type Note struct {
	Tab  Tab
	Text string
}

// ChooserOpened is a file chooser that was caught before it showed.
type ChooserOpened struct {
	Tab    Tab
	Takes  func(ctx context.Context) (FileKinds, error)
	Choose func(ctx context.Context, paths []string) error
}

// FileKinds is what a file input takes.
type FileKinds struct {
	Multiple bool `json:"multiple"`
	Folder   bool `json:"folder"`
}

// PasswordTyped is a change to what a password field holds, by anyone.
type PasswordTyped struct {
	// Unfinished is the previous value, if that was only a partly typed form of this one.
	Unfinished string `json:"unfinished"`
	Value      string `json:"value"`
}

// DownloadBegan carries the name that the server suggests, which is not to be trusted.
type DownloadBegan struct {
	ID, Name string
	// From is the address of the frame that began it.
	From string
	// Cancel may be called by the listener.
	Cancel func()
}

// DownloadEnded gives the finished file, or no Path if the download failed.
type DownloadEnded struct {
	ID, Path string
	// Failure, if set, is why there is no Path.
	Failure error
}

func (TabOpened) event()      {}
func (TabClosed) event()      {}
func (ConsoleError) event()   {}
func (Exception) event()      {}
func (RequestFailed) event()  {}
func (Alerted) event()        {}
func (DialogAnswered) event() {}
func (Note) event()           {}
func (ChooserOpened) event()  {}
func (DownloadBegan) event()  {}
func (DownloadEnded) event()  {}
func (PasswordTyped) event()  {}
