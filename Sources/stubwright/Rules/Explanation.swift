import StubwrightDocument

typealias Explanation = (checks: String, why: String, fix: String)

extension Rule {
    // swift-format-ignore
    /// A table with three lines to a rule. After a change, run `stubwright explain --markdown > docs/rules.md`.
    var explanation: Explanation {
        switch self {
        case .usage: ("The command line is one that the tool understands, and can carry out here.",
            "A mistyped option must not turn into a check that passes.",
            "Follow the message, or see `stubwright COMMAND --help`.")
        case .configuration: ("`stubwright.yaml` and the baseline are well formed, and each entry matches a file.",
            "A misspelled key or a pattern that matches nothing would leave files unchecked.",
            "Correct or remove the entry that the finding points at.")
        case .unreadable: ("Each file can be read, and each HAR entry has the parts that it needs.",
            "A file that was never read cannot be said to hold.",
            "Correct the path or the permissions. For a Git LFS pointer, run `git lfs pull`. Under `--staged`, `git add` the file.")
        case .unwritable: ("Each file that a command saves can be written, and nothing of yours is in its way.",
            "A file that is read-only, that the tool did not write, or that changed meanwhile is never replaced.",
            "Follow the message, and run the command again.")
        case .limit: ("A file's size, nesting and numbers, and the work to check it, stay within bounds.",
            "The tool gives up rather than hang, and giving up is never a pass.",
            "Make the payload smaller, or simplify the pattern or schema that the finding names.")
        case .invalidContract: ("The contract can be read as OpenAPI 3 or Swagger 2.0.",
            "Nothing can be held to a description that cannot be read.",
            "Mend the place that the finding points at, or list the file under `ignore` if it is no contract.")
        case .unresolvedReference: ("Each `$ref` that a check reaches leads to something.",
            "Passing over it would drop every constraint behind it.",
            "Correct the reference. For a URL, keep a copy of the file and name its folder under `refs`.")
        case .invalidSchema: ("Each schema that a check reaches has usable keywords and patterns.",
            "A constraint is never dropped in silence.",
            "Mend the keyword in the contract, or in an overlay if the contract is not yours.")
        case .nothingChecked: ("A run finds at least one contract, fixture or HAR entry to check, and no folder of fixtures is empty.",
            "A job in the wrong folder, or without its submodules, would otherwise pass for ever.",
            "Run it inside the project, or give `--config`. For a HAR file, add its host under `servers`.")
        case .invalidKey: ("Each entry under `keys` leads to a key that suits its algorithm.",
            "With a faulty key, encrypted values cannot be looked into.",
            "Give a symmetric key as hex or base64, and an RSA private key as PEM.")
        case .noSample: ("A payload that the schema allows can be made.",
            "The schema may contradict itself, and an invalid sample would mislead a test.",
            "Resolve the contradiction, or give the schema an example.")
        case .samplesCapped: ("The covering set is whole: it fits within its limits, and shows each optional part.",
            "What no sample shows is not exercised.",
            "Raise `--limit`. For a part that no value was found for, give its schema an example.")
        case .syntax: ("A payload is well-formed text of its media type.",
            "The app's decoder would refuse it, or read it otherwise than a server means it.",
            "Mend the text at the place shown, or mark the fixture `.invalid` if that is its purpose.")
        case .duplicateKey: ("No object has the same key twice.",
            "Decoders disagree on which value wins.",
            "Delete one of the two.")
        case .comment: ("A JSON payload has no comments.",
            "No server sends them, and `JSONDecoder` refuses them.",
            "Run `stubwright lint --fix`, and say what the fixture is for in its name.")
        case .trailingComma: ("No comma follows the last member or item.",
            "It is not JSON, and only some versions of Foundation accept it.",
            "Run `stubwright lint --fix`.")
        case .type: ("A value has a `type` that its schema allows.",
            "A model written for `\"7\"` fails to decode `7`, and one written for a string fails on null.",
            "Write the value as the server does. If the server can send null, the contract must say so.")
        case .enum: ("A value is one of those that its `enum` lists.",
            "The test would exercise a case that the server never sends.",
            "Use a listed value, in the same letter case.")
        case .const: ("A value equals its schema's `const`.",
            "Clients tell one kind of object from another by such values.",
            "Use the value that the finding shows.")
        case .required: ("An object has each property that is `required`.",
            "This is how a fixture most often goes stale: the API gained or renamed a property.",
            "Add the property, or correct its spelling.")
        case .additionalProperties: ("An object has no property that its schema forbids.",
            "A model could come to depend on a property that the server never sends.",
            "Remove the property, correct its spelling, or declare it in the contract.")
        case .additionalItems: ("An array has no items beyond those that its schema allows.",
            "In a tuple, each position has a meaning, and an extra one has none.",
            "Remove the extra items.")
        case .dependentRequired: ("A property comes with the others that it calls for.",
            "One without the others, such as an amount without a currency, cannot be used.",
            "Add the missing property, or remove the one that needs it.")
        case .propertyNames: ("Each key of an object fits `propertyNames`.",
            "In a map, the keys are data too.",
            "Rename the key.")
        case .minProperties: ("An object has at least `minProperties` properties.",
            "The other side may take it that the object is never so empty.",
            "Add properties.")
        case .maxProperties: ("An object has at most `maxProperties` properties.",
            "A server may refuse more, and never sends more.",
            "Remove properties.")
        case .minItems: ("An array has at least `minItems` items.",
            "The other side may read the first item without looking.",
            "Add items.")
        case .maxItems: ("An array has at most `maxItems` items.",
            "A server may refuse more, and never sends more.",
            "Remove items, or split them into pages.")
        case .uniqueItems: ("No two items are equal, where the schema has `uniqueItems`.",
            "A `Set` loses the repeat, and a diffable data source traps on it.",
            "Remove or change the repeated item.")
        case .contains: ("An array has as many items that fit `contains` as the schema asks.",
            "It states a rule about the list as a whole, such as one primary address.",
            "Add or remove items of that kind.")
        case .minLength: ("A string has at least `minLength` code points.",
            "A server refuses a shorter one, and never sends one.",
            "Lengthen the string.")
        case .maxLength: ("A string has at most `maxLength` code points.",
            "A server refuses a longer one, and never sends one.",
            "Shorten the string. One emoji can be several code points.")
        case .pattern: ("A string matches its `pattern`, an ECMA-262 regular expression.",
            "Code that takes identifiers apart would be tested on the wrong shape.",
            "Use a value that matches.")
        case .format: ("A value fits a well-known `format`, such as `date-time`, `uuid` or `int32`.",
            "Decoding a `Date`, a `UUID` or a `URL` fails on anything else.",
            "Write it as the format asks, as in `2024-05-01T09:30:00Z`. `--no-formats` turns the check off.")
        case .minimum: ("A number is not below `minimum` or `exclusiveMinimum`.",
            "A server refuses a smaller one, and never sends one.",
            "Use a larger number.")
        case .maximum: ("A number is not above `maximum` or `exclusiveMaximum`.",
            "A server refuses a larger one, and never sends one.",
            "Use a smaller number.")
        case .multipleOf: ("A number is a multiple of `multipleOf`, in exact decimal arithmetic.",
            "It catches amounts such as 0.30000000000000004.",
            "Round the number. In Swift, hold it as a `Decimal`.")
        case .anyOf: ("A value fits at least one branch of `anyOf`.",
            "A value that fits none decodes as no case of the model's enum.",
            "Choose the branch that is meant, and make the value fit it.")
        case .oneOf: ("A value fits exactly one branch of `oneOf`.",
            "With none it cannot be decoded, and with several its meaning is open.",
            "Make it fit one branch alone. If the branches overlap by design, the contract wants `anyOf`.")
        case .not: ("A value does not fit the schema under `not`.",
            "Contracts use it to rule out combinations that make no sense.",
            "Change the value. An `x-message` beside `not` can say what the rule means.")
        case .falseSchema: ("No value stands where the schema is `false`.",
            "That schema allows nothing at all.",
            "Remove the value.")
        case .readOnly: ("A request has no property that is `readOnly`.",
            "The server sets it, and ignores or refuses the client's.",
            "Leave it out of the request, as by encoding a model of its own.")
        case .writeOnly: ("A response has no property that is `writeOnly`.",
            "Such a value, often a password, never comes back.",
            "Remove it from the fixture. If the server did send it, report that as a leak.")
        case .overlappingBranches: ("A value fits only the `oneOf` branch that its discriminator names.",
            "The discriminator settles it here, but a stricter validator would refuse the value.",
            "In the contract, give each branch a `const` for the discriminator's property.")
        case .discriminatorMismatch: ("A value fits the branch that its discriminator names, and not only another.",
            "A decoder goes by the discriminator, and would pick the wrong model.",
            "Correct the discriminator's value, or the contract's `mapping`.")
        case .relativeURI: ("A value with `format: uri` has a scheme.",
            "A relative link cannot be requested as it stands.",
            "Make it absolute, or have the contract say `uri-reference`.")
        case .misspelledProperty: ("No undeclared key closely resembles a declared one that is absent.",
            "A misspelled optional property decodes as nil, and the test passes without it.",
            "Correct the spelling.")
        case .undeclaredProperty: ("Every key is declared, even where the schema allows others.",
            "A model may rely on a property that the contract does not promise.",
            "Remove the property, or declare it in the contract.")
        case .notEncrypted: ("A value under `x-encrypted` has the shape that its algorithm gives.",
            "Any other value may be travelling in the clear.",
            "Encrypt it with the algorithm and the encoding that the contract names.")
        case .onlyEncoded: ("A value under `x-encrypted` is more than readable text in base64 or hex.",
            "Encoding hides nothing.",
            "Encrypt the bytes before encoding them.")
        case .decryptionFailed: ("An encrypted value can be decrypted with the test key.",
            "The server could not decrypt it either.",
            "Use the test key, and lay out nonce, ciphertext and tag as the algorithm asks.")
        case .plaintext: ("A decrypted value is UTF-8, and fits the schema under `plaintext`.",
            "Encryption would otherwise hide a wrong value from every check.",
            "Correct the value, and encrypt it again.")
        case .notDecrypted: ("There is a test key for each encrypted value.",
            "Without one, only the value's shape is checked.",
            "Name the key under `keys`, and set its variable if it has one.")
        case .unknownOperation: ("A request or a fixture belongs to an operation of the contract.",
            "The endpoint may have been renamed or removed.",
            "Correct the method, the URL or the folder's name. `stubwright list` shows the operations.")
        case .undeclaredStatus: ("The operation declares the status; for 4xx and 5xx, this is only a warning. A `.headers` file has its fixture's status.",
            "The app would be tested against an answer that the contract does not promise.",
            "Use a declared status, or add this one to the contract.")
        case .undeclaredMediaType: ("A body has one of the media types that are declared for it.",
            "There is no schema to hold it to, and a server would answer 415, or 406 to an `Accept` that allows none.",
            "Correct `Content-Type` or `Accept`, the fixture's extension or its `mediaType`.")
        case .unexpectedBody: ("There is no body where the contract declares none.",
            "The other side does not read it.",
            "Leave the body empty, or declare it.")
        case .missingBody: ("There is a body where the contract calls for one.",
            "The other side would fail to decode an empty one.",
            "Supply the body.")
        case .uncheckedBody: ("A body that has a schema can be read and held to it.",
            "XML, text in another charset, and what an exporter left out, compressed, cut or garbled would pass unseen.",
            "Capture with bodies. For a media type that cannot be checked, turn the rule off for those files.")
        case .missingParameter: ("A request has each required parameter.",
            "The server would refuse it.",
            "Add the parameter to the query, the headers or the cookies, as the finding says.")
        case .invalidParameter: ("A parameter is written as its `style` asks.",
            "The server would read another value than was meant, or none.",
            "Write it in the form that the finding shows.")
        case .undeclaredParameter: ("The operation declares each query parameter that a request has.",
            "Servers ignore one that they do not know, so a misspelled filter does nothing.",
            "Correct its name, remove it, or declare it.")
        case .missingHeader: ("A response has each header that is required.",
            "The app may read it, as for paging or a new resource's address.",
            "Add the header to the capture or the stub.")
        case .missingCredentials: ("A request meets one of its operation's security requirements.",
            "The server would answer 401.",
            "Send the credential. In a capture, `REDACTED` counts as one.")
        case .invalidExample: ("Each example in the contract fits its own schema.",
            "Examples get copied into fixtures, and one of the two must be wrong.",
            "Correct the example or the schema, or tell the contract's owner.")
        case .brokenContractPart: ("The parts of the contract that no payload uses can be read too.",
            "The first fixture that reaches a broken part cannot be checked.",
            "Mend that part, or tell the contract's owner.")
        case .ignoredKeyword: ("Each key of a contract is spelled as its version of OpenAPI has it, and stands where it has an effect.",
            "A slip such as `requried` switches a check off. One with a plain meaning is read as meant here, but not by other tools.",
            "Correct the key, in an overlay if the contract is not yours, or start it with `x-`.")
        case .unboundFixture: ("Each file under `fixtures` is bound to a part of a contract.",
            "A misplaced file would look checked when it is not.",
            "Move it to `fixtures/CONTRACT/OPERATION/STATUS.json`, or list it under `fixtures` or `ignore`. `stubwright init --update` binds a new file beside bound ones.")
        case .unexpectedlyValid: ("A fixture that is marked as invalid does break the contract, and not only by its extension.",
            "Otherwise the test of a bad answer is being given a good one.",
            "Break it again, or take away the mark.")
        case .invalidOverlay: ("Each overlay is well formed, and each of its targets matches something.",
            "A correction that no longer applies would lapse in silence.",
            "Aim the target at where the contract now has that part, or delete the action.")
        case .requestFailed: ("Each request of `verify` or `serve --proxy` gets a whole answer from the API itself.",
            "A refusal, a time-out or an error page says nothing about the contract.",
            "Check the URL and the credentials. For a slow or large answer, `verify` has `--timeout` and `--max-size`.")
        case .skippedOperation: ("`verify` has a value for each required parameter and body.",
            "An operation that is not called can drift unseen.",
            "Give the parameter an example, or a value under `verify`, where `skip` leaves an operation out.")
        case .unexpectedStatus: ("The live API answers with a success.",
            "Its real answer was not seen. Where the operation is gone, or a fixture shows it succeeding, this is an error.",
            "Under `verify`, give an id that this server knows. Check the base path in `--base-url`.")
        case .staleFixture: ("A fixture has the keys and types of the live answer.",
            "Tests would pass on a response that the server no longer sends.",
            "Run `stubwright verify --update`.")
        case .notSaved: ("Each body that `import`, `verify --update` or `serve --record` has can be saved as a fixture.",
            "A body that cannot be searched for secrets, or rid of them, must not be committed.",
            "Follow the message, or write the fixture by hand.")
        case .staleStubs: ("Generated files match the contract and its fixtures.",
            "Tests would run against an API that has since changed.",
            "Run `stubwright generate`, and commit the result.")
        case .nameClash: ("No two members of a generated type get the same name.",
            "Numbering them would rename a member whenever a fixture is added.",
            "Rename one of the files, or give its entry a `name`.")
        case .missingStub: ("Each declared response can be given a stub.",
            "Tests have no member with which to ask for that response.",
            "Add a fixture for it, as with `stubwright sample --write`.")
        case .removedOperation: ("Each operation of the old contract is still in the new one.",
            "An app that is already shipped goes on calling it.",
            "Keep the operation, marked as deprecated, until no supported version of the app calls it.")
        case .breakingRequest: ("The new contract accepts every request that the old one accepts.",
            "An app that is already shipped goes on sending the old requests.",
            "Make the new demand optional, or put it in a new operation. The witness is a request that is now refused.")
        case .breakingResponse: ("The new contract allows no response that the old one rules out.",
            "A missing key, a null or a new enum value makes `Decodable` throw.",
            "Keep the old promise, or ship an app that does without it first. The witness is a response to test with.")
        case .undecidedChange: ("Each change is either proved harmless or shown to break a client.",
            "A change that the tool cannot judge, such as a pattern with a lookahead, must not pass unseen.",
            "Judge it yourself. If it is harmless, set the rule to `warning` for that review.")
        case .removedProperty: ("Each optional property of a response is still declared.",
            "The app still decodes the response, but what it shows from that property is gone.",
            "See whether the app reads it: `stubwright usage` writes a contract with only the keys that it does.")
        case .deprecatedOperation: ("No operation is newly marked as deprecated.",
            "It is likely to be removed, and shipped apps take months to go away.",
            "Move the app to the operation that replaces it.")
        case .unfinishedEvent: ("The last event of an event stream is followed by a blank line.",
            "A client hands an event over only at the blank line, so the app would never get this one.",
            "Add a blank line at the end, and keep your editor from trimming it.")
        case .secret: ("No fixture holds a well-known token or a private key, and no HAR or `.headers` file a credential or cookie.",
            "What is committed stays in the history, and in every clone.",
            "Write `REDACTED` in its place, and revoke it if it is real. Name a test key's file under `keys`.")
        case .encoding: ("A JSON, YAML or event stream fixture is UTF-8, with no byte order mark.",
            "That is what servers send, and git cannot diff UTF-16.",
            "Run `stubwright lint --fix`.")
        case .largeInteger: ("Each integer fits in `Int64`.",
            "Decoding a larger one as `Int` fails, and as `Double` loses digits.",
            "Correct it if it is a slip. If the API does send it, decode a `Decimal` and turn the rule off there.")
        case .layout: ("A JSON fixture is set out as `layout` asks, if the configuration has that key.",
            "With one layout, a diff shows only what changed.",
            "Run `stubwright lint --fix`.")
        case .staleBaseline: ("Each entry of the baseline still matches a finding.",
            "An entry that is left behind would accept the same fault if it came back.",
            "Run `stubwright baseline --prune`.")
        case .lowCoverage: ("The share of responses with a fixture reaches `--min-coverage`.",
            "A response without a fixture is one that the app may never have been tested on.",
            "See `stubwright list`, and add fixtures, as with `stubwright sample --write`.")
        }
    }
}
