//! Profiles in `~/.aws/config` and `~/.aws/credentials`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{fs, io};

use object_store::aws::AmazonS3ConfigKey as Key;

use super::settings::Settings;
use crate::error::invalid;

/// The entries of the profile that the user has chosen, or of `default`.
pub(super) struct Profile {
    /// Absent if the user has named none.
    name: Option<String>,
    entries: HashMap<String, String>,
}

impl Profile {
    pub fn load(settings: &Settings) -> io::Result<Self> {
        let name = settings.option("profile").or(settings.variable("AWS_PROFILE"));
        let section = name.unwrap_or("default");
        let config = read(settings.file("AWS_CONFIG_FILE", ".aws/config"));
        let credentials = read(settings.file("AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials"));

        // Of two values for one key, the later counts.
        let mut entries = HashMap::new();
        if section == "default" {
            entries.extend(entries_of(&config, "default"));
        }
        entries.extend(entries_of(&config, &format!("profile {section}")));
        entries.extend(entries_of(&credentials, section));
        if name.is_some() && entries.is_empty() {
            return Err(invalid(format!("there is no AWS profile {section:?} in ~/.aws")));
        }
        Ok(Self { name: name.map(str::to_owned), entries })
    }

    /// The region and the endpoint.
    pub fn place(&self) -> Vec<(Key, String)> {
        self.pick(&[("region", Key::Region), ("endpoint_url", Key::Endpoint)])
    }

    /// The keys, or a web identity. A profile that the user has named must have one of those if it
    /// has any source of credentials.
    pub fn credentials(&self) -> io::Result<Vec<(Key, String)>> {
        let has = |name: &str| self.entries.contains_key(name);
        if has("role_arn") && has("web_identity_token_file") {
            return Ok(self.pick(&[
                ("role_arn", Key::RoleArn),
                ("role_session_name", Key::RoleSessionName),
                ("web_identity_token_file", Key::WebIdentityTokenFile),
            ]));
        }
        if has("aws_access_key_id") && !has("role_arn") {
            return Ok(self.pick(&[
                ("aws_access_key_id", Key::AccessKeyId),
                ("aws_secret_access_key", Key::SecretAccessKey),
                ("aws_session_token", Key::Token),
            ]));
        }
        let other_sources = ["role_arn", "sso_session", "sso_start_url", "credential_process"];
        match (&self.name, other_sources.into_iter().find(|source| has(source))) {
            (Some(name), Some(source)) => Err(invalid(format!(
                "the AWS profile {name:?} uses {source}, which needs the AWS command line: \
                 run `aws configure export-credentials --format env`, and set what it prints"
            ))),
            _ => Ok(Vec::new()),
        }
    }

    fn pick(&self, names: &[(&str, Key)]) -> Vec<(Key, String)> {
        let value = |name: &str| self.entries.get(name).cloned();
        names.iter().filter_map(|&(name, key)| Some((key, value(name)?))).collect()
    }
}

/// A file that is missing or closed to this user has no profiles.
fn read(path: Option<PathBuf>) -> String {
    path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default()
}

/// The `key = value` lines under `[section]`.
fn entries_of(file: &str, section: &str) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    let mut is_in_section = false;
    // A key with no value, such as `s3 =`, starts a block of indented settings for one service.
    let mut is_in_block = false;
    for line in file.trim_start_matches('\u{FEFF}').lines() {
        let text = line.trim();
        if text.starts_with(['#', ';']) || is_in_block && line.starts_with([' ', '\t']) {
            continue;
        }
        if let Some((header, _)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            is_in_section = header.split_whitespace().eq(section.split_whitespace());
            is_in_block = false;
        } else if let Some((key, value)) = text.split_once('=') {
            is_in_block = value.trim().is_empty();
            if is_in_section && !is_in_block {
                entries.push((key.trim().to_ascii_lowercase(), value.trim().to_owned()));
            }
        }
    }
    entries
}
