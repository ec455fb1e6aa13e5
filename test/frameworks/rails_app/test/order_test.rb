require "test_helper"

class OrderTest < ActiveSupport::TestCase
  test "a new row gets an id, and is found by its URL" do
    order = Order.create!
    assert_match(/\A#####1#####.ord\z/, order.id)
    assert_match(/\A00000100000.ord\z/, order.to_param)
    assert_equal order, Order.from_param(order.to_param)
    payment = order.payments.create!
    assert_equal [payment], Order.includes(:payments).find(order.id).payments.to_a
  end

  test "a bad id is not found" do
    ["42", "", nil, "000001000000cus"].each do |param|
      assert_raises(ActiveRecord::RecordNotFound) { Order.from_param(param) }
    end
    assert_raises(ActiveRecord::StatementInvalid) { Order.find("42") }
  end

  test "fixtures refer to each other by id" do
    assert_equal orders(:first), payments(:deposit).order
  end
end
