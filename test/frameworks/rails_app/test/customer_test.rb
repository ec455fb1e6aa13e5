require "test_helper"

class CustomerTest < ActiveSupport::TestCase
  test "a new row gets an id that fits a URL" do
    customer = Customer.create!
    assert_match(/\A00000100000.cus\z/, customer.to_param)
    assert_equal customer, Customer.find(customer.to_param)
    assert_equal [customer.notes.create!], Note.joins(:customer).where(customer: customer).to_a
  end

  test "a bad id is not found" do
    assert_raises(ActiveRecord::RecordNotFound) { Customer.find("42") }
  end

  test "fixtures refer to each other by label" do
    assert_equal "Ada", notes(:welcome).customer.name
  end
end
