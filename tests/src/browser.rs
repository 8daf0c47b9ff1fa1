//! A real browser, with no network.

use std::path::Path;
use std::process::Command;

/// Opens the file `page` at `#fragment`, and gives the document as its scripts have left it.
#[track_caller]
pub fn browse(chromium: &Path, page: &Path, fragment: &str) -> String {
    let mut browser = Command::new(chromium);
    browser.args(["--headless", "--no-sandbox", "--dump-dom", "--window-size=1280,800"]);
    browser.args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    // WebGL without a GPU. A busy machine is no reason to give up on it.
    browser.args([
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-gpu-watchdog",
    ]);
    browser.arg(format!("--user-data-dir={}", page.with_file_name("browser").display()));
    let output = browser.arg(format!("file://{}#{fragment}", page.display())).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
