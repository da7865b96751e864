generate:
  - {contract: shop, output: AppTests/ShopAPI.swift, committed: false}
