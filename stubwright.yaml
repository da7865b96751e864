keys:
  registration: {file: fixtures/keys/registration.test-only.key}
generate:
  - {contract: chat, output: Tests/StubwrightExampleTests/Generated/ChatAPI.swift}
  - {contract: coins, output: Tests/StubwrightExampleTests/Generated/CoinsAPI.swift}
  - {contract: receipts, output: Tests/StubwrightExampleTests/Generated/ReceiptsAPI.swift}
  - {contract: registration, output: Tests/StubwrightExampleTests/Generated/RegistrationAPI.swift}
  - {contract: rewards, output: Tests/StubwrightExampleTests/Generated/RewardsAPI.swift}
  - {contract: villains, output: Tests/StubwrightExampleTests/Generated/VillainsAPI.swift}
